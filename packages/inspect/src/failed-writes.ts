import { type FailedWrite, type Finding, isoTime, WRITE_NAMES } from "@linear-inbox/core";
import { sourceNames, type Tx } from "@linear-inbox/store";

const MAX_LISTED = 20;

/** A consumer's writes that were refused for good or are being tried again, newest first. */
export async function failedWrites(tx: Tx, consumer: string): Promise<FailedWrite[]> {
  const rows = await tx.db
    .selectFrom("outbox")
    .select(["kind", "seq", "state", "wake", "error", "created_at"])
    .where("state", "in", ["due", "refused"])
    .where("source", "in", ["", ...(await sourceNames(tx))])
    .where("consumer", "=", consumer)
    .where("error", "is not", null)
    .orderBy("id", "desc")
    .limit(MAX_LISTED)
    .execute();
  return rows.map(({ kind, seq, state, wake, error, created_at }) => ({
    kind,
    seq,
    ...(wake !== null && { wake }),
    refused: state === "refused",
    queuedAt: isoTime(created_at),
    error: JSON.parse(error ?? "{}"),
  }));
}

/** One for each cause. */
export function writeFindings(consumer: string, writes: readonly FailedWrite[]): Finding[] {
  const causeOf = ({ refused, error }: FailedWrite): string => `${refused} ${error.message}`;
  const firsts = writes.filter(
    (write, at) => writes.findIndex((other) => causeOf(other) === causeOf(write)) === at,
  );
  return firsts.map((write) => {
    const { kind, seq, wake, refused, error } = write;
    const others = writes.filter((other) => causeOf(other) === causeOf(write)).length - 1;
    const what = `the ${WRITE_NAMES[kind]} for record ${seq}${others > 0 ? `, with ${others} more,` : ""}`;
    const kept = kind === "reply" ? ` \`linear-inbox wakes show ${wake}\` has the answer.` : "";
    const then = refused ? `It is not sent again.${kept}` : "It is tried again by itself.";
    return {
      level: "warn",
      message: `Consumer ${consumer}: ${what} ${refused ? "was refused" : "is not sent yet"} (${error.code}): ${error.message}`,
      fix: `${error.fix ?? ""} ${then}`.trim(),
    };
  });
}
