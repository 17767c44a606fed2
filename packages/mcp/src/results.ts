import { type InboxRecord, toFault } from "@linear-inbox/core";
import { recordBlock, repeatWarning, underWarning, type WakePayload } from "@linear-inbox/host";
import type { CallToolResult } from "@modelcontextprotocol/server";

/** About 10,000 tokens, well below what hosts accept from a tool. */
export const MAX_RESULT_LENGTH = 40_000;
const MAX_CONTENT_LENGTH = 12_000;
const MAX_LINE_LENGTH = 1000;

/** Some hosts show the model only the structured form, so that holds the text too. */
export function result(text: string, facts: Record<string, unknown>): CallToolResult {
  return { content: [{ type: "text", text }], structuredContent: { ...facts, text } };
}

/** A failure is an answer that the model can act on, and never the end of the server. */
export function guarded<Args extends unknown[]>(
  tool: (...args: Args) => Promise<CallToolResult>,
): (...args: Args) => Promise<CallToolResult> {
  return (...args) =>
    tool(...args).catch((error: unknown) => {
      const fault = toFault(error, "storage");
      return {
        ...result(`Failed (${fault.code}): ${fault.message}. ${fault.fix ?? ""}`, { error: fault }),
        isError: true,
      };
    });
}

function cut(text: string, length: number): string {
  return text.length <= length
    ? text
    : `${text.slice(0, length).toWellFormed()}… [${text.length - length} more characters]`;
}

function blockOf(record: InboxRecord): string {
  const { summary, content, url } = record;
  return recordBlock({
    ...record,
    summary: cut(summary, MAX_LINE_LENGTH),
    content: cut(content, MAX_CONTENT_LENGTH),
    url: url && cut(url, MAX_LINE_LENGTH),
  });
}

/** What may stand outside a fence. */
export function outline({ seq, source, event }: InboxRecord): object {
  return { seq, source, event };
}

/** The first records that fit in one result, at least one, with their text. */
export function fitting(records: readonly InboxRecord[]): { shown: InboxRecord[]; text: string } {
  const blocks: string[] = [];
  let length = 0;
  for (const record of records) {
    const block = blockOf(record);
    length += block.length;
    if (length > MAX_RESULT_LENGTH && blocks.length > 0) break;
    blocks.push(block);
  }
  return { shown: records.slice(0, blocks.length), text: blocks.length > 0 ? underWarning(...blocks) : "" };
}

/** A wake is bounded when it is offered, since all of it must be shown. */
export function wakeText({ id, consumer, attempt, records }: WakePayload): string {
  return [
    `Wake ${id} for ${consumer}, with ${records.length} record(s).${repeatWarning(attempt)}`,
    underWarning(...records.map(blockOf)),
    `When the work is done, call ack_wake with {"id": "${id}"}. No further wake comes until then.`,
  ].join("\n\n");
}

/** The first lines that fit in one result, and how many are left. */
export function fittingLines(lines: readonly string[]): string {
  let length = 0;
  const shown = lines.filter((line) => {
    length += line.length + 1;
    return length <= MAX_RESULT_LENGTH;
  });
  const left = lines.length - shown.length;
  return [...shown, ...(left > 0 ? [`… and ${left} more lines.`] : [])].join("\n");
}
