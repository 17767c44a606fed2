import type { EventDraft } from "@linear-inbox/core";
import { contentOf, type LinearComment, type LinearData, summaryOf } from "../mapping/index.js";

type LinearDraft = EventDraft<LinearData>;

export interface PresentTexts {
  title: string;
  description?: string | null | undefined;
  /** By id. A deleted comment's is null, and one that was not read is absent. */
  bodies: ReadonlyMap<string, string | null>;
}

/** The answer's links to uploads are signed, which is no edit. */
function unsigned(text: string | null | undefined): string | undefined {
  return text?.replace(/(uploads\.linear\.app\/[^\s?]{0,500})\?[^\s)>"\]]*/g, "$1") || undefined;
}

/** The record with its present texts, or undefined if they are the stored ones. What was left out stays out. */
export function withEdits(
  record: LinearDraft,
  { title, description, bodies }: PresentTexts,
): LinearDraft | undefined {
  const { issue, comment, parentComment, textsOmitted } = record.data;
  if (!issue) return undefined;
  let isEdited = title !== issue.title;

  function present(stored: string | undefined, now: string | null | undefined): string | undefined {
    if (textsOmitted || unsigned(stored) === unsigned(now)) return stored;
    isEdited = true;
    return unsigned(now);
  }
  const presentComment = <Comment extends LinearComment>(it: Comment | undefined): Comment | undefined =>
    it?.body !== undefined && bodies.has(it.id) ? { ...it, body: present(it.body, bodies.get(it.id)) } : it;

  const data = {
    ...record.data,
    issue: { ...issue, title, description: present(issue.description, description) },
    comment: presentComment(comment),
    parentComment: presentComment(parentComment),
  };
  if (!isEdited) return undefined;
  const content = contentOf(data);
  // A condensed text stays, unless it is of what was edited.
  if (content === contentOf(record.data)) return { ...record, data };
  const { uncondensed: _, ...rest } = record;
  return { ...rest, summary: summaryOf(record.event, data, record.actor), content, data };
}
