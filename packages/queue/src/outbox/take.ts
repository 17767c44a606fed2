import { isLive, LEASE_MS, type OutboxRow, type Purpose, selectEach, type Tx } from "@linear-inbox/store";
import { COMMENTS, MOVES } from "./kinds.js";

// Which writes go next.

export type Write = Pick<
  OutboxRow,
  | "key"
  | "source"
  | "kind"
  | "seq"
  | "wake"
  | "queue"
  | "payload"
  | "retry_at"
  | "sending_until"
  | "created_at"
> &
  Record<"id" | "revision" | "tries", number>;

/** A write in hand, and the rows that sending it settles. */
export type Taken = Write & {
  settles: { id: number; revision: number }[];
  /** It says that a request waits, and that request has since been finished or withdrawn. */
  isOutdated: boolean;
};

export const MAX_AT_ONCE = 100;

const COLUMNS =
  "id, key, source, kind, seq, wake, queue, payload, revision, tries, retry_at, sending_until, created_at";
const DUE_IN_QUEUE = "from outbox as same where same.queue = outbox.queue and same.state = 'due'";
// One that keeps failing delays no other.
const WAITING_LAST =
  "case when retry_at > @now and coalesce(sending_until, created_at) <= @now then retry_at else 0 end";
const FIELDS = { source: "text", now: "int" } as const;

const SELECT: Record<Purpose, (tx: Tx, rows: { source: string; now: number }[]) => Promise<Write[]>> = {
  // An issue's comments keep their order.
  answer: selectEach<Write>()(
    FIELDS,
    `select ${COLUMNS} from outbox where state = 'due' and source = @source and kind in ${COMMENTS}
       and id = (select min(id) ${DUE_IN_QUEUE} and same.kind in ${COMMENTS})
     order by ${WAITING_LAST}, id limit ${MAX_AT_ONCE}`,
  ),
  // Links and moves go here, so that one which fails holds up no comment. Except for links, the newest of a kind stands
  // for the rest of its queue. A start waits for a move, which may drop it. People wait for feedback, and not for read marks.
  other: selectEach<Write>()(
    FIELDS,
    `select ${COLUMNS} from outbox where state = 'due' and source = @source and kind not in ${COMMENTS}
       and (kind = 'link' or id = (select max(id) ${DUE_IN_QUEUE} and same.kind = outbox.kind))
       and (kind != 'start' or (select min(id) ${DUE_IN_QUEUE} and same.kind = 'move') is null)
     order by ${WAITING_LAST}, case kind when 'read' then 2 when 'seen' then 1 else 0 end, id limit ${MAX_AT_ONCE}`,
  ),
};

/** How long a write must still wait. `isEager` tries what has failed, and what another process may be sending. */
function waitOf(
  { retry_at, sending_until, created_at, tries }: Write,
  now: number,
  isEager: boolean,
): number {
  if (!isEager && isLive(sending_until, now)) return (sending_until ?? now) - now;
  // A wait that began in the future was set before the clock jumped back.
  if ((sending_until ?? created_at) > now || (isEager && tries > 0)) return 0;
  return Math.max(0, (retry_at ?? now) - now);
}

export interface Due {
  writes: Write[];
  /** Until another is due, if nothing else happens. */
  waitMs: number;
}

export async function dueWrites(
  tx: Tx,
  sources: readonly string[],
  purpose: Purpose,
  isEager: boolean,
): Promise<Map<string, Due>> {
  const { now } = tx;
  const due = new Map<string, Due>();
  const wanted = sources.map((source) => ({ source, now }));
  for (const write of await SELECT[purpose](tx, wanted)) {
    const own = due.get(write.source) ?? { writes: [], waitMs: Infinity };
    due.set(write.source, own);
    const waitMs = waitOf(write, now, isEager);
    if (waitMs === 0) own.writes.push(write);
    else own.waitMs = Math.min(own.waitMs, waitMs);
  }
  return due;
}

const selectQueued = selectEach<Write & { ended: number }>()(
  { queue: "text", kind: "text" },
  `select ${COLUMNS}, case when kind = 'failure' and wake is null then (select count(*) from deliveries
       where seq = outbox.seq and consumer = outbox.consumer and (state || '') in ('done', 'withdrawn')) else 0 end as ended
   from outbox where queue = @queue and state = 'due'
     and (kind = @kind or kind in ${MOVES} and @kind in ${MOVES})`,
);

const isMove = ({ kind }: Pick<Write, "kind">): boolean => kind === "start" || kind === "move";

/**
 * Takes those of the writes that no other process has taken. That only saves requests: each is safe to repeat.
 * One reaction serves a burst on an issue, and one read mark all the consumers that want it.
 */
export async function takeWrites(tx: Tx, writes: readonly Write[]): Promise<Taken[]> {
  const rows = await selectQueued(tx, writes);
  const taken = writes.flatMap(({ id, queue, kind, tries, sending_until }): Taken | [] => {
    const row = rows.find((one) => one.id === id);
    if (row?.tries !== tries || row.sending_until !== sending_until) return [];
    // Another process is moving the issue, and its request could arrive after this one.
    const isRival = (one: Write): boolean =>
      one.id !== id && one.queue === queue && isMove(one) && isLive(one.sending_until, tx.now);
    if (isMove(row) && rows.some(isRival)) return [];
    const isShared = kind === "seen" || kind === "read";
    const same = rows.filter((one) => one.queue === queue && one.kind === kind && one.id <= id);
    return { ...row, settles: isShared ? same : [row], isOutdated: row.ended > 0 };
  });
  if (taken.length === 0) return [];
  const ids = taken.map(({ id }) => id);
  await tx.db
    .updateTable("outbox")
    .set({ sending_until: tx.now + LEASE_MS })
    .where("id", "in", ids)
    .execute();
  return taken;
}
