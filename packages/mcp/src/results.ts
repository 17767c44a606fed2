import { type InboxRecord, toFault } from "@linear-inbox/core";
import { recordBlock, underWarning, withAudience } from "@linear-inbox/host";
import type { CallToolResult, ServerContext } from "@modelcontextprotocol/server";
import { type StopNotices, stopText } from "./stop-notices.js";

/** About 10,000 tokens, well below what hosts accept from a tool. */
export const MAX_RESULT_LENGTH = 40_000;
export const MAX_CONTENT_LENGTH = 12_000;
export const MAX_LINE_LENGTH = 1000;

export interface Answer {
  text: string;
  facts: Record<string, unknown>;
  isError?: true;
}

export function result(text: string, facts: Answer["facts"]): Answer {
  return { text, facts };
}

/** A failure is an answer that the model can act on, and never the end of the server. */
function failure(error: unknown): Answer {
  const fault = toFault(error, "storage");
  const text = `Failed (${fault.code}): ${fault.message}. ${fault.fix ?? ""}`;
  return { text, facts: { error: fault }, isError: true };
}

/** Every tool's result opens with the stops that the session has not been told of. */
export function guarded<Input>(
  { stops }: { stops: StopNotices },
  tool: (input: Input, context: ServerContext) => Promise<Answer>,
): (input: Input, context: ServerContext) => Promise<CallToolResult> {
  return async (input, context) => {
    const { facts, isError, ...answer } = await withAudience({}, () => tool(input, context)).catch(failure);
    // Nobody reads the result of a cancelled call.
    const told = context.mcpReq.signal.aborted ? [] : stops.take();
    const text = [...told.map(stopText), answer.text].join("\n\n");
    const stopped = told.length > 0 ? told.map(({ id, reason }) => ({ id, reason })) : undefined;
    // Some hosts show the model only the structured form, so that holds the text too.
    return { content: [{ type: "text", text }], structuredContent: { ...facts, stopped, text }, isError };
  };
}

export function cut(text: string, length: number): string {
  return text.length <= length
    ? text
    : `${text.slice(0, length).toWellFormed()}… [${text.length - length} more characters]`;
}

export function blockOf(record: InboxRecord, contentLength = MAX_CONTENT_LENGTH): string {
  const { summary, content, url } = record;
  return recordBlock({
    ...record,
    summary: cut(summary, MAX_LINE_LENGTH),
    content: cut(content, contentLength),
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
