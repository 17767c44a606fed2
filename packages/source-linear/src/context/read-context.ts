import { type ContextRequest, type IssueContext, SECOND, type SourceContext } from "@linear-inbox/core";
import { createClient, failedFor } from "../client/index.js";
import { requireTeam } from "../filters.js";
import { type LinearData, oneLine } from "../mapping/index.js";
import type { Settings } from "../options.js";
import { readAnswer } from "../polling/queries.js";
import { badRequest } from "../refusals.js";
import { briefOf } from "./brief.js";
import { fit } from "./fit.js";
import { CONTEXT, type ContextAnswer, contextSchema, MAX_LIST_LENGTH } from "./query.js";

const SIGNED_LINK = /uploads\.linear\.app\/[^\s?]{0,500}\?\S{0,500}?signature=/i;

/** Whoever has such a link can open the file. */
export function holdsSignedLink(text: string): boolean {
  return SIGNED_LINK.test(text);
}

/** One request, and no retry, since a wake is waiting. Only an answer that is cut off is asked for again, with fewer comments. */
export async function readContext(
  settings: Settings,
  { issue, record, linksValidMs, maxLength }: ContextRequest<LinearData>,
  context: SourceContext,
): Promise<IssueContext> {
  const client = createClient(settings, context);
  const headers = { "public-file-urls-expire-in": String(Math.ceil(linksValidMs / SECOND)) };

  async function ask(comments: number): Promise<ContextAnswer> {
    try {
      const variables = { id: issue, first: MAX_LIST_LENGTH, comments };
      return readAnswer(contextSchema, await client.request(CONTEXT, variables, { retry: false, headers }));
    } catch (error) {
      if (failedFor(error, "too-large") && comments > 1) return ask(Math.ceil(comments / 4));
      if (!failedFor(error, "not-found")) throw error;
      throw badRequest(
        `Linear has no issue ${oneLine(issue)} that the key's user can see`,
        "Check the identifier, and that this user may see the issue's team.",
      );
    }
  }

  const answer = await ask(MAX_LIST_LENGTH);
  requireTeam(settings.rules, answer.issue.team, oneLine(issue));
  return fit(briefOf(answer, settings.rules), maxLength, record?.data.comment);
}
