import type { Cut, WakeState } from "@linear-inbox/core";
import { fromJson, selectEach, type Tx, textColumn } from "@linear-inbox/store";

/** Times are epoch milliseconds by the database's clock. */
export interface Wake {
  n: number;
  id: string;
  consumer: string;
  lane: string;
  issue: string | null;
  /** Null on one from before lanes. */
  turn: number | null;
  state: WakeState;
  attempt: number;
  /** An uncertain wake is offered again while `attempt` is below this. */
  maxAttempts: number;
  seqs: number[];
  offeredAt: number;
  settledAt: number | null;
  /** The process whose receiver is at work on it. */
  holder: string | null;
  /** On a stopped wake whose work goes on elsewhere: when to send word next. 0 if its holder has the session. */
  tellAt: number | null;
  deadline: number;
  /** How many more crashes it is taken up again after. Null if its receiver cannot resume. */
  resumesLeft: number | null;
  /** Why an attempt was cut short, while the next one is to take up its work or is doing so. */
  cut: Cut | null;
  error: string | undefined;
}

export type StoredWake = Omit<Wake, "seqs" | "error"> & { seqs: string; error: string | null };

export const WAKE_COLUMNS = `wakes.n, wakes.id, wakes.consumer, wakes.lane, wakes.state, wakes.attempt,
  wakes.max_attempts as "maxAttempts", wakes.seqs, wakes.offered_at as "offeredAt",
  wakes.settled_at as "settledAt", wakes.holder, wakes.deadline, wakes.error, wakes.issue, wakes.turn,
  wakes.tell_at as "tellAt",
  wakes.resumes_left as "resumesLeft", wakes.cut`;

export function toWake(row: StoredWake): Wake {
  return { ...row, seqs: JSON.parse(row.seqs), error: fromJson(row.error) };
}

const selectById = selectEach<StoredWake>()(
  { id: "text" },
  `select ${WAKE_COLUMNS} from wakes where id = @id`,
);

/** One that does not exist is left out. */
export async function findWakes(tx: Pick<Tx, "runBatch">, ids: readonly string[]): Promise<Wake[]> {
  return (
    await selectById(
      tx,
      [...new Set(ids)].map((id) => ({ id: textColumn(id) })),
    )
  ).map(toWake);
}

const selectOpen = selectEach<StoredWake>()(
  { except: "text" },
  `select ${WAKE_COLUMNS} from wakes
   where id in (select open_wake from lanes where open_wake is not null) and coalesce(holder, '-') != @except`,
);

/** The wakes that hold back their lanes, oldest first, without those of one holder. */
export async function openWakes(tx: Tx, except = ""): Promise<Wake[]> {
  return (await selectOpen(tx, [{ except }])).map(toWake).sort((a, b) => a.n - b.n);
}

export const deliveriesIn = selectEach<{
  consumer: string;
  source: string;
  seq: number;
  issue_id: string | null;
  wake: string;
}>()({ id: "text" }, "select consumer, source, seq, issue_id, wake from deliveries where wake = @id");
