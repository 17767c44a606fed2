import { type Card, type InboxRecord, messageOf } from "@linear-inbox/core";
import * as z from "zod";
import { sourceWith } from "./abilities.js";
import type { Host } from "./host.js";

const text = z.string().optional();
/** A source may be plain JavaScript. */
const cardSchema = z
  .object({
    title: text,
    tag: text,
    action: text,
    body: text,
    quote: text,
    badges: z.array(z.string()).optional(),
    urgent: z.boolean().optional(),
    state: z.object({ name: z.string(), type: z.string() }).optional(),
    team: z.object({ key: z.string(), name: z.string() }).optional(),
    linkText: text,
  })
  .optional();

const textsSchema = z.array(z.string()).optional();

/** A source's mistake costs one record its card or its texts, and not the whole page. */
function ask<T>(
  { settings, runtime }: Host,
  ability: "card" | "searchTexts",
  schema: z.ZodType<T>,
  record: InboxRecord,
): T | undefined {
  if (record.event === "notice") return undefined;
  try {
    return schema.parse(sourceWith(ability, settings, record.source)[ability]?.(record));
  } catch (error) {
    const reason = error instanceof z.ZodError ? z.prettifyError(error) : messageOf(error);
    runtime.logger.warn(`source ${record.source} gave no usable ${ability} for #${record.seq}: ${reason}`);
    return undefined;
  }
}

export const cardOf = (host: Host, record: InboxRecord): Card | undefined =>
  ask(host, "card", cardSchema, record);

export const searchTextsOf = (host: Host, record: InboxRecord): string[] | undefined =>
  ask(host, "searchTexts", textsSchema, record);
