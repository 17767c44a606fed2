// Preloaded into a daemon that is run with --expose-gc, to tell its parent what it has used so far.
const { peakKiB } = require("./peak-rss.cjs");

process.on("message", () => {
  const { user, system } = process.cpuUsage();
  const used = { cpuMs: (user + system) / 1000, peakKiB: peakKiB() };
  globalThis.gc();
  process.send({ ...used, heapKiB: process.memoryUsage().heapUsed / 1024 });
});
process.on("disconnect", () => process.exit());
