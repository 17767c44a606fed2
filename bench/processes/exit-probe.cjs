// Preloaded into a measured process, whose peak memory it writes to descriptor 3.
const { writeSync } = require("node:fs");
const { peakKiB } = require("./peak-rss.cjs");

process.on("exit", () => writeSync(3, String(peakKiB())));
