import { type Receipt, WRITE_NAMES } from "@linear-inbox/core";
import type { WakeAttempt, WakeDetails, WakeWrite } from "@linear-inbox/host";
import { oneLine, recordLines, wakeLine } from "./format.js";

/** Indented, so that no line of it can pass for one of ours. */
function streamLines(name: string, text = ""): string[] {
  if (text.trim() === "") return [];
  return [
    `  ${name}:`,
    ...text
      .trimEnd()
      .split("\n")
      .map((line) => `    ${line}`),
  ];
}

function usageLines(output: Receipt["output"]): string[] {
  if (!output?.usage) return [];
  const { inputTokens, outputTokens, costUsd } = output.usage;
  const cost = costUsd === undefined ? "" : `, about $${costUsd.toFixed(costUsd < 0.01 ? 4 : 2)}`;
  return [`  ${inputTokens} tokens in, ${outputTokens} out${cost}`];
}

function attemptLines({ attempt, state, offeredAt, endedAt, error, output }: WakeAttempt): string[] {
  return [
    `Attempt ${attempt}: ${state}${error ? ` (${oneLine(error)})` : ""}`,
    `  from ${offeredAt}${endedAt ? ` to ${endedAt}` : ""}`,
    ...usageLines(output),
    ...streamLines("Standard output", output?.stdout),
    ...streamLines("Standard error", output?.stderr),
  ];
}

function writeLines({ kind, seq, state, queuedAt, doneAt, text, error }: WakeWrite): string[] {
  const status = { due: "is not sent yet", sent: "was sent", refused: "was refused" }[state];
  return [
    `The ${WRITE_NAMES[kind]} for record ${seq} ${status} (${doneAt ?? queuedAt})${error ? `: ${oneLine(error.message)}` : ""}`,
    ...streamLines(kind === "reply" && state !== "sent" ? "The answer, which is not posted" : "Text", text),
  ];
}

export function detailLines({ wake, records, attempts, settledByHand, writes }: WakeDetails): string[] {
  const missing = wake.seqs.length - records.length;
  return [
    wakeLine(wake),
    "",
    ...records.flatMap(recordLines),
    ...(missing > 0 ? [`Not shown: ${missing} of its records, removed since or too large.`, ""] : []),
    ...attempts.flatMap(attemptLines),
    ...(settledByHand
      ? [`${wake.state === "stopped" ? "Stopped" : "Acknowledged"} by hand at ${wake.settledAt}`]
      : []),
    ...writes.flatMap(writeLines),
  ];
}
