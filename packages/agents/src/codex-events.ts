import { MINUTE } from "@linear-inbox/core";
import * as z from "zod";
import type { Turn } from "./client.js";

const eventSchema = z.discriminatedUnion("type", [
  z.object({ type: z.literal("thread.started"), thread_id: z.string() }),
  z.object({
    type: z.literal(["item.started", "item.completed"]),
    item: z.object({ type: z.string(), text: z.string().optional() }),
  }),
  z.object({
    type: z.literal("turn.completed"),
    usage: z.object({ input_tokens: z.number(), output_tokens: z.number() }).optional().catch(undefined),
  }),
  z.object({ type: z.literal("turn.failed"), error: z.object({ message: z.string() }) }),
]);

/** Codex gives a failure only as a sentence. A refused request it gives as the model's own JSON. */
const OUTAGE = new RegExp(
  [
    "status:? (40[1-48]|429|5\\d\\d)",
    "usage limit|rate limit|quota|credits|spend cap|upgrade to",
    "high demand|at capacity|overloaded|disconnected|connection|error sending request|timed out",
    "(sign|log) ?in|access token|missing environment variable",
  ].join("|"),
  "i",
);

/** From "Try again at 8:44 AM" or "… at Jan 3rd, 2027 10:17 AM", which are local times cut to the minute. */
function resetIn(message: string): number | undefined {
  const [, day, year, time] =
    /try again at (?:(\w+ \d+)\w\w, (\d{4}) )?(\d+:\d\d [AP]M)/i.exec(message) ?? [];
  if (!time) return undefined;
  return Date.parse(`${day ? `${day} ${year}` : new Date().toDateString()} ${time}`) + MINUTE || undefined;
}

export function readCodexEvent(json: unknown): Turn {
  const event = eventSchema.safeParse(json).data;
  switch (event?.type) {
    case "thread.started":
      return { conversation: event.thread_id };
    case "item.started":
    case "item.completed": {
      const { type, text } = event.item;
      // An item of type `error` is a warning.
      if (type === "error" || type === "reasoning" || type === "todo_list") return {};
      // What it said before a tool call is no answer.
      return type === "agent_message"
        ? { answered: true, answer: text }
        : { answered: true, usedTool: true, answer: undefined };
    }
    case "turn.completed": {
      const { usage } = event;
      return {
        answered: true,
        finished: true,
        usage: usage && { inputTokens: usage.input_tokens, outputTokens: usage.output_tokens },
      };
    }
    case "turn.failed": {
      const { message } = event.error;
      const outage = !message.startsWith("{") && OUTAGE.test(message);
      return { failure: { message, outage }, resetsAt: resetIn(message) };
    }
    default:
      return {};
  }
}
