import type { EventDraft, Link, SourceContext } from "@linear-inbox/core";
import * as z from "zod";
import { requireTeam, teamSchema } from "../filters.js";
import { type LinearData, oneLine, TEAM_FIELDS } from "../mapping/index.js";
import type { Settings } from "../options.js";
import { badRequest, withFix } from "../refusals.js";
import { batchOf, byId } from "./batch.js";

const MAX_DEFAULT_TITLE = 200;
const FIXES = {
  gone: "The issue was deleted, or the key's user can no longer see it.",
  refused: "Add the link in Linear, and check that the key's user may edit the issue.",
};

const ISSUE = {
  name: "issue",
  selection: `team { ${TEAM_FIELDS} } attachments(first: 50) { nodes { url title } }`,
  schema: z.object({
    team: teamSchema,
    attachments: z.object({ nodes: z.array(z.object({ url: z.string(), title: z.string() })) }),
  }),
};
// Not `attachmentLinkURL`, whose integration may move the issue.
const CREATE = {
  name: "attachmentCreate",
  selection: "success",
  schema: z.object({ success: z.literal(true) }),
  // Its tries would keep the next answer waiting.
  retry: false,
};

/** Linear keeps one attachment for each URL of an issue. Without a title, one that is there keeps its own. */
export async function link(
  settings: Settings,
  { key, data }: EventDraft<LinearData>,
  { url, title }: Link,
  context: SourceContext,
): Promise<{ created: boolean }> {
  if (!data.issue)
    throw badRequest(`The record ${key} is not about an issue`, "Only an issue has attachments.");
  const { id, identifier } = data.issue;
  const batch = batchOf(settings, context);
  try {
    const issue = await batch.lookUp({ ...ISSUE, args: byId(id) });
    requireTeam(settings.rules, issue.team, oneLine(identifier));
    const known = issue.attachments.nodes.find((one) => one.url === url);
    const input = {
      issueId: id,
      url,
      title: title ?? known?.title ?? url.slice(0, MAX_DEFAULT_TITLE).toWellFormed(),
    };
    if (input.title !== known?.title)
      await batch.change({ ...CREATE, args: { input: ["AttachmentCreateInput!", input] } });
    return { created: !known };
  } catch (error) {
    throw withFix(error, FIXES);
  }
}
