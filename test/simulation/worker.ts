// Runs `count` seeds, `stride` apart, and prints each outcome as a line of JSON.
import { runHistory } from "./history.js";

export interface Assignment {
  first: number;
  count: number;
  stride: number;
  /** Whether a history that holds is printed too. */
  verbose: boolean;
  /** Whether it ends at the first breach. */
  bail: boolean;
}

const { first, count, stride, verbose, bail }: Assignment = JSON.parse(process.argv[2] ?? "");
for (let done = 0; done < count; done++) {
  const outcome = await runHistory(first + done * stride);
  console.log(JSON.stringify({ ...outcome, lines: verbose || outcome.breach ? outcome.lines : [] }));
  if (bail && outcome.breach) break;
}
