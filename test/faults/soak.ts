import { parseArgs } from "node:util";
import { canDropRights, canLimitFiles, damaged, fullDisk, locked, readOnly } from "./disk.js";
import { killAtRandom } from "./kills.js";
import { freezeInPoll, freezeInWake, race } from "./rivals.js";

function wholeNumber(option: string, text: string): number {
  if (/^\d+$/.test(text)) return Number(text);
  throw new Error(`--${option} takes a whole number`);
}

/** Runs each real fault at length on the built command, and throws at the first loss or repeat. */
export async function soakFaults(args: string[]): Promise<void> {
  const { values } = parseArgs({
    args,
    options: {
      kills: { type: "string", default: "1000" },
      seed: { type: "string", default: "1" },
      database: { type: "string" },
    },
  });
  const kills = wholeNumber("kills", values.kills);
  const seed = wholeNumber("seed", values.seed);
  const server = values.database ?? (process.env.TEST_DATABASE_URL || undefined);
  const size = { records: 200, server };
  const report = (what: string, result: unknown): void => console.log(`${what}: ${JSON.stringify(result)}`);
  const onKill = (done: number): void => void (done % 50 === 0 && console.error(`${done} of ${kills} kills`));

  console.log(`Real faults on ${server ? "Postgres" : "SQLite"}, seed ${seed}`);
  report("kills", await killAtRandom({ kills, seed, server, onKill }));
  for (let round = 0; round < Math.ceil(kills / 100); round++) report("race", await race(size));
  report("frozen in a poll", await freezeInPoll(size));
  report("frozen in a wake", await freezeInWake(size));
  if (!server) {
    report("full disk", canLimitFiles ? await fullDisk({ steps: 20 }) : "skipped: needs prlimit");
    report("read-only", canDropRights ? await readOnly(size) : "skipped: nobody cannot read this folder");
    report("locked", await locked(size));
    report("damaged", await damaged(size));
  }
  console.log("None lost, none repeated.");
}
