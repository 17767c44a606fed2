import type { EventDraft, FilterRules } from "@linear-inbox/core";
import { isNamed } from "../filters.js";
import { contentOf, type LinearData } from "../mapping/index.js";

/** A reply's record quotes the root of its thread, which a guest may have written. */
export function withoutGuests(
  record: EventDraft<LinearData>,
  rules: FilterRules,
): EventDraft<LinearData> | undefined {
  const { parentComment: parent } = record.data;
  if (!parent?.guest || isNamed(rules, parent.guest)) return undefined;
  const data = { ...record.data, parentComment: { id: parent.id, url: parent.url, filtered: true as const } };
  const { uncondensed: _, ...rest } = record;
  return { ...rest, content: contentOf(data), data };
}
