import type { Card, EventDraft } from "@linear-inbox/core";
import type { LinearData } from "../mapping/index.js";
import { subjectOf } from "../mapping/subject.js";
import { actionOf } from "./action.js";
import { storedData } from "./stored-data.js";

const URGENT = 1;
/** The comment of such a notification is not the actor's: they only did something to it. */
const ABOUT_A_COMMENT = /(Reaction|ThreadResolved)$/;

function textsOf(data: LinearData, subjectText: string | undefined): Pick<Card, "body" | "quote"> {
  const { comment, parentComment: parent } = data;
  if (data.textsOmitted) return { body: "*The text was too large to fetch.*" };
  if (!comment) return { body: subjectText };
  if (comment.body === undefined) return { body: "*The comment was deleted, or is no longer visible.*" };
  if (ABOUT_A_COMMENT.test(data.type)) return { quote: comment.body };
  return {
    body: comment.body,
    // A heading or a list is one only at the start of a line.
    quote: parent?.body && `${parent.author ? `${parent.author.name}:\n\n` : ""}${parent.body}`,
  };
}

/** Needs no key and no options, so it also serves a source that is off. */
export function linearCard(record: EventDraft): Card | undefined {
  const data = storedData(record);
  if (!data) return undefined;
  const { issue, team } = data;
  const { tag, title, text } = subjectOf(data);
  return {
    ...(title ? { tag, title } : { title: tag }),
    action: actionOf(record.event, data),
    ...textsOf(data, text),
    badges: data.emoji ? [data.emoji] : [],
    urgent: issue?.priority === URGENT,
    state: issue?.state,
    team: team && { key: team.key, name: team.name },
    linkText: "View in Linear",
  };
}
