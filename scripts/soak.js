// The long tests: `npm run soak -- <name> [options]`. With no name, a modest run of the first two.
const USAGE = `Usage: npm run soak -- simulation [--histories N] [--seed S] [--jobs J]
       npm run soak -- teeth [--histories N]`;

/** Each tells whether it passed. */
const SOAKS = {
  simulation: async (args) => (await import("../test/simulation/soak.js")).soak(args),
  teeth: async (args) => (await import("../test/simulation/teeth.js")).soak(args),
};
const MODEST = [["simulation"]];

const given = process.argv.slice(2);
for (const [name, ...args] of given.length > 0 ? [given] : MODEST) {
  if (!Object.hasOwn(SOAKS, name)) {
    console.error(USAGE);
    process.exit(2);
  }
  if (!(await SOAKS[name](args))) process.exitCode = 1;
}
