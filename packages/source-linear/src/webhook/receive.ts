import { createHash } from "node:crypto";
import type { AcceptedWebhook, RefusedWebhook, WebhookContext } from "@linear-inbox/core";
import { type Client, createClient, VIEWER } from "../client/index.js";
import { authorFilter } from "../filters.js";
import type { LinearData } from "../mapping/index.js";
import type { Settings } from "../options.js";
import { readCursor } from "../polling/cursor.js";
import { filterDrafts } from "../polling/filter-drafts.js";
import { readAnswer, viewerSchema } from "../polling/queries.js";
import { type Claim, type Passive, readClaim } from "./claims.js";
import { draftOf } from "./drafts.js";
import { Entities } from "./entities.js";
import { headSchema } from "./envelope.js";
import { verify } from "./verify.js";

type Accepted = AcceptedWebhook<LinearData>;
type Resolution = Partial<Pick<Accepted, "records" | "dropped" | "passive" | "issue">>;

async function viewerOf(client: Client, { cursor }: WebhookContext): Promise<string> {
  const stored = cursor === undefined ? undefined : readCursor(cursor);
  return stored?.viewer ?? readAnswer(viewerSchema, await client.request(VIEWER)).viewer.id;
}

function whyUnwanted({ what }: Claim, { types, webhook }: Settings): string | undefined {
  if (what === "reaction" && !types.includes("issueCommentReaction")) return "types does not have reactions";
  if (what === "comment" && webhook?.comments !== "all")
    return "left to the poll, since webhook.comments is notified";
  return undefined;
}

async function whyNotFor(viewer: string, claim: Claim, context: WebhookContext): Promise<string | undefined> {
  if (claim.what === "comment") return undefined;
  if (claim.what === "delegation")
    return claim.delegateId === viewer ? undefined : "delegated to someone else";
  // A stored reply stands in for a missing author, and never overrides a signed one.
  if (claim.authorId) return claim.authorId === viewer ? undefined : "the comment is someone else's";
  return (await context.isReply(`comment:${claim.commentId}`))
    ? undefined
    : "the comment's author is not known";
}

/** The checks that cost nothing come first: most of a workspace's webhooks end without a request. */
async function resolveClaim(
  claim: Claim | Passive,
  settings: Settings,
  context: WebhookContext,
): Promise<Resolution> {
  if ("passive" in claim) return { passive: claim.passive };
  const unwanted = whyUnwanted(claim, settings);
  if (unwanted) return { passive: unwanted };

  const client = createClient(settings, context);
  const viewer = await viewerOf(client, context);
  const foreign = await whyNotFor(viewer, claim, context);
  if (foreign) return { passive: foreign };
  const { key, createdAt, issue } = claim;
  if (claim.actorId === viewer)
    return { dropped: [{ key, rule: "own_action", createdAt, ...(issue && { issue }) }] };

  const entities = new Entities(client, context, authorFilter(settings.rules, viewer));
  const draft = await draftOf(claim, entities, viewer);
  return "passive" in draft
    ? draft
    : { ...filterDrafts([draft], settings, viewer), issue: draft.scope?.issue };
}

export async function receiveWebhook(
  settings: Settings,
  secret: string,
  request: { body: Uint8Array; headers: Headers },
  context: WebhookContext,
): Promise<Accepted | RefusedWebhook> {
  const verified = verify(request, secret, context.clock.now());
  if ("status" in verified) return verified;
  const head = headSchema.parse(verified.envelope);
  const claim = readClaim(verified.envelope, head);
  return {
    status: 200,
    kind: `${head.type}.${head.action}`,
    // Not the `Linear-Delivery` header, which is not signed.
    key: claim.key ?? `delivery:${createHash("sha256").update(request.body).digest("hex").slice(0, 16)}`,
    issue: claim.issue,
    records: [],
    dropped: [],
    ...(await resolveClaim(claim, settings, context)),
  };
}
