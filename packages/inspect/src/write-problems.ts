import { KEPT_KINDS, operatorOnly, pasteable, WRITE_NAMES } from "@linear-inbox/core";
import type { FailedWrite } from "@linear-inbox/queue";

const isKept = ({ kind }: FailedWrite): boolean => KEPT_KINDS.includes(kind);

function outlookOf(write: FailedWrite): string {
  const { kind, wake, refused } = write;
  if (!refused) return `It is tried again by itself. ${pasteable("linear-inbox sync")} tries now.`;
  if (!isKept(write))
    return `It is not sent again, and this warning goes once a later ${WRITE_NAMES[kind]} is sent.`;
  const kept = kind === "reply" ? ` ${pasteable(`linear-inbox wakes show ${wake}`)} has the answer.` : "";
  const retry = wake
    ? `, or by ${pasteable(`linear-inbox wakes retry ${wake}`)}, which does not run the agent`
    : "";
  return `It is sent again when the key changes${retry}.${kept}`;
}

/** One for each cause. */
export function writeProblems(writes: readonly FailedWrite[]): [problem: string, fix: string | undefined][] {
  const causeOf = (write: FailedWrite): string => `${write.refused} ${isKept(write)} ${write.error.message}`;
  const firsts = writes.filter(
    (write, at) => writes.findIndex((other) => causeOf(other) === causeOf(write)) === at,
  );
  return firsts.map((write) => {
    const { kind, seq, refused, error } = write;
    const others = writes.filter((other) => causeOf(other) === causeOf(write)).length - 1;
    const what = `the ${WRITE_NAMES[kind]} for record ${seq}${others > 0 ? `, with ${others} more,` : ""}`;
    const fix = `${error.fix ?? ""} ${outlookOf(write)}`.trim();
    return [
      `${what} ${refused ? "was refused" : "is not sent yet"} (${error.code}): ${error.message}`,
      refused && isKept(write) && write.wake ? operatorOnly(fix) : fix,
    ];
  });
}
