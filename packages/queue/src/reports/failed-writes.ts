import { COMMENT_KINDS, isoTime, KEPT_KINDS } from "@linear-inbox/core";
import { selectEach, sourceNames, type Tx } from "@linear-inbox/store";
import { KEPT } from "../outbox/kinds.js";
import { REFUSED_FOR } from "../outbox/revive.js";
import type { FailedWrite } from "./types.js";

const MAX_LISTED = 20;

const selectMended = selectEach<Pick<FailedWrite, "kind" | "seq">>()(
  { consumer: "text", kind: "text", seq: "int" },
  `select kind, seq from outbox where seq = @seq and kind = @kind and consumer = @consumer and state = 'refused'
     and not (kind in ${KEPT} and ${REFUSED_FOR.passing})
     and (select 1 from outbox as later where later.state = 'sent' and later.source = outbox.source
       and later.id > outbox.id and later.kind = outbox.kind and later.done_at >= outbox.done_at limit 1) is not null`,
);

/** A consumer's writes that were refused for good or are being tried again, newest first. */
export async function failedWrites(tx: Tx, consumer: string): Promise<FailedWrite[]> {
  const rows = await tx.db
    .selectFrom("outbox")
    .select(["id", "kind", "seq", "state", "wake", "error", "created_at"])
    .where("state", "in", ["due", "refused"])
    .where("source", "in", ["", ...(await sourceNames(tx))])
    .where("consumer", "=", consumer)
    .where("error", "is not", null)
    // No number of failed reactions hides an answer.
    .orderBy((eb) =>
      eb
        .case()
        .when("kind", "in", COMMENT_KINDS)
        .then(eb.lit(0))
        .when("kind", "in", KEPT_KINDS)
        .then(eb.lit(1))
        .else(eb.lit(2))
        .end(),
    )
    .orderBy("id", "desc")
    .limit(MAX_LISTED)
    .execute();
  return rows
    .sort((a, b) => b.id - a.id)
    .map(({ kind, seq, state, wake, error, created_at }) => ({
      kind,
      seq,
      ...(wake !== null && { wake }),
      refused: state === "refused",
      queuedAt: isoTime(created_at),
      error: JSON.parse(error ?? "{}"),
    }));
}

/**
 * Leaves out a refusal once a later write of its kind has reached the same source, since its cause has then gone.
 * A write that will be tried again by itself stays until it is sent.
 */
export async function withoutMended(
  tx: Tx,
  consumer: string,
  writes: readonly FailedWrite[],
): Promise<FailedWrite[]> {
  const mended = await selectMended(
    tx,
    writes.flatMap(({ kind, seq, refused }) => (refused ? { consumer, kind, seq } : [])),
  );
  return writes.filter(
    ({ kind, seq, refused }) => !refused || !mended.some((row) => row.kind === kind && row.seq === seq),
  );
}
