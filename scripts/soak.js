// The long tests: `npm run soak -- <name> [options]`. With no name, a modest run of the first two.
import { pathToFileURL } from "node:url";
import { withBundle } from "../test/support/bundle.js";
import { bundleCommand } from "./bundle.js";

const USAGE = `Usage: npm run soak -- simulation [--histories N] [--seed S] [--jobs J]
       npm run soak -- faults [--kills N] [--seed S] [--database URL]
       npm run soak -- teeth [--histories N] [--only NAME]`;

/** Each tells whether it passed, or throws. */
const SOAKS = {
  simulation: async (args) => (await import("../test/simulation/soak.js")).soak(args),
  async faults(args) {
    await bundleCommand();
    await withBundle({ entry: "test/faults/soak.ts" }, async (path) =>
      (await import(pathToFileURL(path))).soakFaults(args),
    );
    return true;
  },
  teeth: async (args) => (await import("../test/simulation/teeth.js")).soak(args),
};
const MODEST = [["simulation"], ["faults", "--kills", "50"]];

const given = process.argv.slice(2);
for (const [name, ...args] of given.length > 0 ? [given] : MODEST) {
  if (!Object.hasOwn(SOAKS, name)) {
    console.error(USAGE);
    process.exit(2);
  }
  if (!(await SOAKS[name](args))) process.exitCode = 1;
}
