import {
  type ContextRequest,
  type FilterRules,
  type IssueContext,
  SECOND,
  type SourceContext,
} from "@linear-inbox/core";
import { type Answer, type Client, createClient, failedFor } from "../client/index.js";
import { requireTeam } from "../filters.js";
import { type LinearData, oneLine } from "../mapping/index.js";
import type { Settings } from "../options.js";
import { readAnswer } from "../polling/queries.js";
import { badRequest } from "../refusals.js";
import { briefOf } from "./brief.js";
import { fit } from "./fit.js";
import { type ContextAnswer, contextQuery, contextSchema, MAX_LIST_LENGTH } from "./query.js";

/** One request, and no retry, since a wake is waiting. Only an answer that is cut off is asked for again, with fewer comments. */
export function askForContext(
  client: Client,
  query: string,
  { issue, linksValidMs }: ContextRequest<LinearData>,
  moreVariables?: (isLastTry: boolean) => object,
): Promise<Answer> {
  const headers = { "public-file-urls-expire-in": String(Math.ceil(linksValidMs / SECOND)) };

  async function ask(comments: number): Promise<Answer> {
    try {
      const variables = { id: issue, first: MAX_LIST_LENGTH, comments, ...moreVariables?.(comments === 1) };
      return await client.request(query, variables, { retry: false, headers });
    } catch (error) {
      if (failedFor(error, "too-large") && comments > 1) return ask(Math.ceil(comments / 4));
      throw error;
    }
  }
  return ask(MAX_LIST_LENGTH);
}

export function contextOf(
  answer: ContextAnswer,
  rules: FilterRules,
  { issue, record, maxLength, withoutGuests }: ContextRequest<LinearData>,
): IssueContext {
  requireTeam(rules, answer.issue.team, oneLine(issue));
  return fit(briefOf(answer, rules, withoutGuests), maxLength, record?.data.comment);
}

export async function readContext(
  settings: Settings,
  request: ContextRequest<LinearData>,
  context: SourceContext,
): Promise<IssueContext> {
  try {
    const answer = await askForContext(createClient(settings, context), contextQuery(), request);
    return contextOf(readAnswer(contextSchema, answer), settings.rules, request);
  } catch (error) {
    if (!failedFor(error, "not-found")) throw error;
    throw badRequest(
      `Linear has no issue ${oneLine(request.issue)} that the key's user can see`,
      "Check the identifier, and that this user may see the issue's team.",
    );
  }
}
