import { SECOND } from "@linear-inbox/core";
import * as z from "zod";
import type { Turn } from "./client.js";

const count = z.number().catch(0);

const eventSchema = z.discriminatedUnion("type", [
  z.object({
    type: z.literal("assistant"),
    session_id: z.string(),
    /** Set if the message is the client's own report of a failed request. */
    error: z.string().nullish(),
    api_error_status: z.number().nullish(),
    message: z.object({ content: z.array(z.object({ type: z.string(), text: z.string().optional() })) }),
  }),
  z.object({
    type: z.literal("rate_limit_event"),
    rate_limit_info: z.object({ status: z.string(), resetsAt: z.number().optional() }),
  }),
  z.object({
    type: z.literal("result"),
    subtype: z.string(),
    is_error: z.boolean(),
    result: z.string().optional(),
    errors: z.array(z.string()).optional(),
    total_cost_usd: z.number().optional(),
    usage: z
      .object({
        input_tokens: count,
        cache_creation_input_tokens: count,
        cache_read_input_tokens: count,
        output_tokens: count,
      })
      .optional(),
  }),
]);

/** The model will not take this request, though it may take another. */
const REFUSED_STATUSES = [400, 413, 422];

function isOutage(error: string, status: number | null | undefined): boolean {
  if (/auth|billing|rate_limit/.test(error)) return true;
  return status ? !REFUSED_STATUSES.includes(status) : !/invalid_request|max_output_tokens/.test(error);
}

export function readClaudeEvent(json: unknown): Turn {
  const event = eventSchema.safeParse(json).data;
  switch (event?.type) {
    case "assistant": {
      const {
        error,
        api_error_status,
        session_id,
        message: { content },
      } = event;
      const message = content.map(({ text }) => text).join("");
      if (error) return { failure: { message, outage: isOutage(error, api_error_status) } };
      const usedTool = content.some(({ type }) => type.endsWith("tool_use"));
      return { conversation: session_id, answered: true, failure: undefined, ...(usedTool && { usedTool }) };
    }
    case "rate_limit_event": {
      const { status, resetsAt } = event.rate_limit_info;
      return { resetsAt: status === "rejected" && resetsAt ? resetsAt * SECOND : undefined };
    }
    case "result": {
      const { subtype, is_error, result, errors, total_cost_usd, usage: used } = event;
      const usage = used && {
        inputTokens: used.input_tokens + used.cache_creation_input_tokens + used.cache_read_input_tokens,
        outputTokens: used.output_tokens,
        costUsd: total_cost_usd,
      };
      if (subtype !== "success")
        return { usage, finished: false, failure: { message: errors?.join("; ") || subtype, outage: false } };
      // With `is_error`, the message before this one has said what failed.
      return { usage, finished: !is_error, answer: is_error ? undefined : result };
    }
    default:
      return {};
  }
}
