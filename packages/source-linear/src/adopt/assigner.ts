import { MINUTE } from "@linear-inbox/core";
import * as z from "zod";
import { type Client, failedFor } from "../client/index.js";
import { readAnswer } from "../polling/queries.js";
import { type Act, HISTORY, historySchema, type Issue, type Notification } from "./queries.js";

const HISTORY_PAGE_SIZE = 100;
const MAX_HISTORY_PAGES = 10;
/** Linear does not promise that a notification is dated after the change that it tells of. */
const SLACK_MS = MINUTE;

const answerSchema = z.object({ issue: z.object({ history: historySchema }) });
const timeOf = ({ createdAt }: Act): number => Date.parse(createdAt);
const newest = (acts: readonly Act[]): Act | undefined => acts.toSorted((a, b) => timeOf(b) - timeOf(a))[0];

/** The newest change that gave the issue to the viewer. `none` if there is none, `unknown` if the search ended early. */
async function lastChange(client: Client, issue: Issue, viewer: string): Promise<Act | "none" | "unknown"> {
  let { history } = issue;
  for (let read = 0; ; read++) {
    const change = newest(
      history.nodes.filter(
        ({ toAssigneeId, toDelegate }) =>
          (toAssigneeId === viewer && issue.assignee?.id === viewer) ||
          (toDelegate?.id === viewer && issue.delegate?.id === viewer),
      ),
    );
    if (change) return change;
    if (!history.pageInfo.hasNextPage) return "none";
    if (read === MAX_HISTORY_PAGES) return "unknown";
    const variables = { id: issue.id, first: HISTORY_PAGE_SIZE, after: history.pageInfo.endCursor };
    try {
      ({ history } = readAnswer(answerSchema, await client.request(HISTORY, variables)).issue);
    } catch (error) {
      if (failedFor(error, "not-found")) return "unknown";
      throw error;
    }
  }
}

export interface Assigning {
  /** Undefined if nothing says who did it. */
  by: Act | undefined;
  at: number;
  /** Notifications and records from then on tell of this assignment. */
  since: number;
  notificationIds: string[];
}

/** Who gave the issue to the viewer: by its history, else by a notification, else whoever created it so. */
export async function findAssigning(
  client: Client,
  issue: Issue,
  viewer: string,
  notifications: readonly Notification[],
): Promise<Assigning> {
  const change = await lastChange(client, issue, viewer);
  const at = timeOf(typeof change === "string" ? issue : change);
  const since = at - SLACK_MS;
  const told = notifications.filter((notification) => timeOf(notification) >= since);
  const by =
    typeof change === "string"
      ? (newest(told) ?? (change === "none" && issue.actor ? issue : undefined))
      : change;
  return { by, at, since, notificationIds: told.map(({ id }) => id) };
}
