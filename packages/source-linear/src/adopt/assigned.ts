import {
  type Assignment,
  type AssignmentPage,
  InboxError,
  isoTime,
  type SourceContext,
} from "@linear-inbox/core";
import { type Client, createClient } from "../client/index.js";
import {
  DELEGATION_PREFIX,
  type LinearData,
  lookUp,
  type Row,
  toDraft,
  withinSizeLimit,
} from "../mapping/index.js";
import { CLOSED_STATES } from "../mapping/stops.js";
import type { Settings } from "../options.js";
import { filterDrafts } from "../polling/filter-drafts.js";
import { askWhoAndWhen } from "../polling/first-look.js";
import { MAX_PAGE_SIZE } from "../polling/queries.js";
import { badRequest } from "../refusals.js";
import { type Assigning, findAssigning } from "./assigner.js";
import { type Page, pages } from "./pages.js";
import {
  ASSIGNED_TYPE,
  type Issue,
  issueSchema,
  issuesQuery,
  NOTIFICATIONS,
  type Notification,
  notificationSchema,
} from "./queries.js";
import { adoptedKey } from "./twins.js";

const MAX_ISSUES = 10_000;
const MAX_NOTIFICATIONS = 20_000;
/** Each issue brings some history, so a page costs a third of what one query may. */
const ISSUES_A_PAGE = 50;

type Notified = ReadonlyMap<string, readonly Notification[]>;

/** The assignment notifications that Linear still has, by issue. Their keys show what was stored and then removed. */
async function listNotifications(client: Client): Promise<Notified> {
  const listing = { query: NOTIFICATIONS, variables: () => ({}), node: notificationSchema };
  const byIssue = new Map<string, Notification[]>();
  let count = 0;
  for await (const { nodes } of pages(client, { ...listing, pageSize: MAX_PAGE_SIZE })) {
    for (const node of nodes)
      if (node.issueId) byIssue.set(node.issueId, [...(byIssue.get(node.issueId) ?? []), node]);
    count += nodes.length;
    if (count >= MAX_NOTIFICATIONS) break;
  }
  return byIssue;
}

/** The notification that Linear would make if the issue were assigned now. */
function rowOf(issue: Issue, { by, at }: Assigning, now: number): Row {
  return {
    id: adoptedKey(issue.id, at),
    type: ASSIGNED_TYPE,
    // The `Date` header is rounded down, and so may be older than a closing that was just undone.
    createdAt: isoTime(Math.max(now, at, Date.parse(issue.updatedAt))),
    actor: by?.actor,
    botActor: by?.botActor,
    externalUserActor: by?.externalUserActor,
    team: issue.team,
    issue,
  };
}

async function toAssignments(
  {
    client,
    settings,
    viewer,
    notified,
  }: { client: Client; settings: Settings; viewer: string; notified: Notified },
  { nodes, now, textsOmitted }: Page<Issue>,
): Promise<AssignmentPage<LinearData>> {
  const found = new Map<string, Assigning & { row: Row; issueId: string }>();
  for (const issue of nodes) {
    const assigning = await findAssigning(client, issue, viewer, notified.get(issue.id) ?? []);
    const row = rowOf(issue, assigning, now);
    found.set(row.id, { ...assigning, row, issueId: issue.id });
  }
  const lookups = await lookUp(
    [...found.values()].map(({ row }) => row),
    async (query, variables) => (await client.request(query, variables)).data,
    { mayRead: undefined },
  );
  const drafts = [...found].flatMap(([key, { row, by, notificationIds }]) => {
    const draft = toDraft(row, lookups, { viewer: { id: viewer }, textsOmitted });
    // Whoever cannot be found out may have been a guest.
    const unknown = by ? {} : { fromGuest: true as const };
    return withinSizeLimit({ ...draft, ...unknown, key, data: { ...draft.data, notificationIds } }) ?? [];
  });
  const { records, dropped } = filterDrafts(drafts, settings, viewer);
  const assignments = records.flatMap((record): Assignment<LinearData>[] => {
    const assigning = found.get(record.key);
    if (!assigning || record.event === "notice") return [];
    const since = isoTime(assigning.since);
    const otherKeys = assigning.notificationIds.map((id) => `notification:${id}`);
    const delegation = `${DELEGATION_PREFIX}${assigning.issueId}:`;
    return [{ record, since, otherKeys, otherKeysBetween: [delegation + since, `${delegation}9999`] }];
  });
  return { assignments, dropped };
}

/** The open issues that are assigned or delegated to the viewer, newest first. */
export async function* listAssigned(
  settings: Settings,
  context: SourceContext & { labels?: boolean | undefined },
): AsyncGenerator<AssignmentPage<LinearData>> {
  if (!settings.types.includes(ASSIGNED_TYPE))
    throw badRequest(`source ${settings.name} leaves assignments out`, "Add assigned to its types.");
  const client = createClient(settings, context);
  const { viewer } = await askWhoAndWhen(client);
  const isViewer = { id: { eq: viewer } };
  const filter = {
    or: [{ assignee: isViewer }, { delegate: isViewer }],
    state: { type: { nin: CLOSED_STATES } },
  };
  const listing = {
    query: issuesQuery(context.labels ?? false),
    variables: (texts: boolean) => ({ filter, texts }),
    node: issueSchema,
    pageSize: ISSUES_A_PAGE,
  };
  let notified: Notified | undefined;
  let count = 0;
  for await (const page of pages(client, listing)) {
    if (page.nodes.length === 0) continue;
    if (count >= MAX_ISSUES) {
      throw new InboxError(
        "api",
        `more than ${MAX_ISSUES} open issues are assigned, and only the newest were read`,
        {
          fix: "Close or unassign some, and try again.",
        },
      );
    }
    count += page.nodes.length;
    notified ??= await listNotifications(client);
    yield await toAssignments({ client, settings, viewer, notified }, page);
  }
}
