// `npm run bench [-- row …] [--quick] [--json]`: each row beside its baseline, in one run.
import { parseArgs } from "node:util";
import { describeMachine } from "./harness/machine.js";
import { machineLines, rowLines, verdictLine } from "./harness/report.js";
import { cleanUp, scoped } from "./harness/scope.js";

const ROWS = [
  "adaptive",
  "watch",
  "audit",
  "push",
  "waiting",
  "catch-up",
  "catch-up-scale",
  "append",
  "read-ack",
  "million",
  "retention",
  "lanes",
  "lanes-scale",
  "stop",
  "restart",
  "burst",
  "context",
  "repository",
  "import",
  "idle-sync",
  "idle-run",
  "add-source",
  "postgres-read-ack",
  "postgres-accounts",
  "postgres-far",
];
const USAGE = `Usage: npm run bench [-- row …] [--quick] [--json]\nRows: ${ROWS.join(", ")}`;

function readArguments() {
  try {
    const flag = { type: "boolean", default: false };
    const options = { quick: flag, json: flag, help: flag };
    const { values, positionals } = parseArgs({ options, allowPositionals: true });
    const unknown = positionals.find((name) => !ROWS.includes(name));
    if (unknown) throw new Error(`There is no row named "${unknown}".`);
    return { ...values, names: positionals.length > 0 ? positionals : ROWS };
  } catch (error) {
    console.error(`${error.message}\n${USAGE}`);
    process.exit(2);
  }
}

async function runRow(name, quick) {
  const started = performance.now();
  const { title, needsPostgres, measure } = await import(`./rows/${name}.js`);
  const postgres = process.env.TEST_DATABASE_URL;
  if (needsPostgres && !postgres) {
    return {
      name,
      title,
      skipped: "TEST_DATABASE_URL is not set. Try scripts/with-postgres.sh npm run bench",
    };
  }
  const outcome = await scoped((scope) => measure({ quick, scope, postgres })).catch((error) => ({
    failed: error.stack ?? String(error),
  }));
  return { name, title, ...outcome, seconds: Math.round((performance.now() - started) / 1000) };
}

const { names, quick, json, help } = readArguments();
if (help) {
  console.log(USAGE);
  process.exit(0);
}
for (const signal of ["SIGINT", "SIGTERM"])
  process.once(signal, () => cleanUp().finally(() => process.exit(1)));

const say = (lines) => (json ? console.error : console.log)(lines.join("\n"));
const machine = await describeMachine();
say(machineLines(machine, quick));
const rows = [];
for (const name of names) {
  rows.push(await runRow(name, quick));
  say(rowLines(rows.at(-1)));
}
say([verdictLine(rows)]);
if (json) console.log(JSON.stringify({ machine, quick, rows }, null, 2));
// A missed target is a finding. Only work that was not really done fails the run.
process.exitCode = rows.some((row) => row.failed) ? 1 : 0;
