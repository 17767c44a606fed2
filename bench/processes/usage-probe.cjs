// Preloaded into a daemon that is run with --expose-gc, to tell its parent what it has used so far.
const { peakKiB } = require("./peak-rss.cjs");

function cpuMs() {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

function usage() {
  const used = { cpuMs: cpuMs(), peakKiB: peakKiB() };
  globalThis.gc();
  return { ...used, heapKiB: process.memoryUsage().heapUsed / 1024 };
}

process.on("message", (question) => process.send({ cpuMs, usage }[question]()));
process.on("disconnect", () => process.exit());
// The channel must not keep a daemon alive that has shut down.
process.channel?.unref();
