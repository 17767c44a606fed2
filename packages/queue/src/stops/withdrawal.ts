import type { InboxRecord, StopKind } from "@linear-inbox/core";
import { labelColumn, selectEach, type Tx, type Withdrawal } from "@linear-inbox/store";
import type { Subscriptions } from "../subscriptions/subscriptions.js";

// Records that are withdrawn as they arrive.

export const WITHDRAWAL_TEXTS: Record<Withdrawal, string> = {
  unassigned: "the issue was unassigned",
  closed: "the issue was closed or deleted",
  comment: "a comment said stop",
  hand: "it was stopped by hand",
  "stop-comment": "it is the comment that said stop",
  moved: "the issue was moved, and is no longer this consumer's",
  "comment-deleted": "the comment was deleted",
  "issue-deleted": "the issue was deleted or archived",
  "already-closed": "the issue was already closed",
  "already-unassigned": "the issue was no longer assigned to the agent",
};

interface Moment {
  created_at: number | null;
  seq: number;
}

/** By the source's clock, since it may show events late and out of order. A delivery from before stops existed is older. */
export function isOlder(delivery: Moment, stop: Moment): boolean {
  const gap = (stop.created_at ?? 0) - (delivery.created_at ?? 0);
  return gap > 0 || (gap === 0 && delivery.seq <= stop.seq);
}

interface Arrival {
  consumer: string;
  record: InboxRecord;
}

type KnownStop = Moment & { consumer: string; source: string; issue_id: string; kind: StopKind };

const selectNewestStop = selectEach<KnownStop>()(
  { consumer: "text", source: "text", issue_id: "text" },
  `select consumer, source, issue_id, kind, created_at, seq from stops
   where issue_id = @issue_id and consumer = @consumer and source = @source order by created_at desc, seq desc limit 1`,
);

const idOf = ({ consumer, source, issue_id }: Pick<KnownStop, "consumer" | "source" | "issue_id">): string =>
  `${consumer} ${source} ${issue_id}`;

function placeOf({
  consumer,
  record,
}: Arrival): Pick<KnownStop, "consumer" | "source" | "issue_id"> | undefined {
  const id = record.scope?.issue?.id;
  return id === undefined ? undefined : { consumer, source: record.source, issue_id: labelColumn(id) };
}

/** Gives a function that says why an arrival is withdrawn, if it is. A seek asks for records again despite stops. */
export async function withdrawalsOf(
  tx: Tx,
  subscriptions: Subscriptions,
  arrivals: readonly Arrival[],
  isRepeat: boolean,
): Promise<(arrival: Arrival) => Withdrawal | undefined> {
  const stoppable = isRepeat
    ? []
    : arrivals.filter(({ consumer }) => subscriptions.lanesOf(consumer).stopOn.length > 0);
  const places = new Map(
    stoppable.flatMap((arrival) => placeOf(arrival) ?? []).map((place) => [idOf(place), place]),
  );
  const stops = new Map((await selectNewestStop(tx, [...places.values()])).map((stop) => [idOf(stop), stop]));
  return (arrival) => {
    const { consumer, record } = arrival;
    if (subscriptions.isStoppedBy(consumer, record)) return "stop-comment";
    if (record.obsolete && subscriptions.lanesOf(consumer).per === "issue")
      return `already-${record.obsolete}`;
    const place = stops.size > 0 ? placeOf(arrival) : undefined;
    const stop = place && stops.get(idOf(place));
    // A notice goes by this machine's clock, and is never late.
    const isLate =
      stop &&
      record.event !== "notice" &&
      isOlder({ created_at: Date.parse(record.createdAt), seq: record.seq }, stop);
    return isLate ? stop.kind : undefined;
  };
}
