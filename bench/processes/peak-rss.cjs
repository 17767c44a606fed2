const { readFileSync } = require("node:fs");

/** This process's peak resident memory. */
exports.peakKiB = () => {
  if (process.platform !== "linux") return process.resourceUsage().maxRSS;
  // On Linux `maxRSS` starts at the size of the parent that forked.
  return Number(/VmHWM:\s+(\d+)/.exec(readFileSync("/proc/self/status", "utf8"))[1]);
};
