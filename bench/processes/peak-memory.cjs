// Preloaded into a measured process, whose peak resident memory in KiB it writes to descriptor 3.
const { readFileSync, writeSync } = require("node:fs");

function peakKiB() {
  if (process.platform !== "linux") return process.resourceUsage().maxRSS;
  // On Linux `maxRSS` starts at the size of the parent that forked.
  return /VmHWM:\s+(\d+)/.exec(readFileSync("/proc/self/status", "utf8"))[1];
}

process.on("exit", () => writeSync(3, String(peakKiB())));
