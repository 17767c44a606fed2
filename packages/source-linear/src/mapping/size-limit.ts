import { type EventDraft, jsonBytesOver } from "@linear-inbox/core";
import { contentOf } from "./content.js";
import type { LinearData } from "./data.js";

const MAX_RECORD_BYTES = 8 * 1024 * 1024;

function fits(draft: EventDraft<LinearData>): boolean {
  return jsonBytesOver(draft, MAX_RECORD_BYTES) === undefined;
}

function withoutTexts(data: LinearData): LinearData {
  const { issue, project, projectUpdate, initiative, initiativeUpdate, comment, parentComment } = data;
  return {
    ...data,
    issue: issue && { ...issue, description: undefined },
    project: project && { ...project, description: undefined },
    projectUpdate: projectUpdate && { ...projectUpdate, body: undefined },
    initiative: initiative && { ...initiative, description: undefined },
    initiativeUpdate: initiativeUpdate && { ...initiativeUpdate, body: undefined },
    comment: comment && { ...comment, body: undefined },
    parentComment: parentComment && { ...parentComment, body: undefined },
    textsOmitted: true,
  };
}

/** The draft, without its texts if it is over 8 MB. Undefined if it is too large even then. */
export function withinSizeLimit(draft: EventDraft<LinearData>): EventDraft<LinearData> | undefined {
  if (fits(draft)) return draft;
  const data = withoutTexts(draft.data);
  const smaller = { ...draft, data, content: contentOf(data) };
  return fits(smaller) ? smaller : undefined;
}
