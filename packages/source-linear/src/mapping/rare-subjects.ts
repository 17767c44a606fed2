import * as z from "zod";
import type { LinearData } from "./data.js";
import type { Row } from "./row.js";

/** The notifications that a poll selects nothing of, since every poll would pay for it. */
export const RARE_FIELDS = `id __typename
  ... on OauthClientApprovalNotification { oauthClientApproval { title: requestReason } }
  ... on ProductAnnouncementNotification { productAnnouncement { title } }
  ... on UsageAlertNotification { usageAlert { title: type } }
  ... on WorkflowDefinitionNotification { workflowDefinition { title: name } }`;

/** Linear refuses these to an app without their scope. */
export const CUSTOMER_FIELDS = `... on CustomerNotification { customer { title: name url } }
  ... on CustomerNeedNotification { customerNeed { url customer { title: name url } } }`;

/** Linear marks the type as internal, and may take it away. */
export const PULL_REQUEST_FIELDS =
  "id __typename ... on PullRequestNotification { pullRequest { title url } }";

const titled = z.object({ title: z.string().nullish(), url: z.string().nullish() });

export const rareSchema = z.object({
  id: z.string(),
  __typename: z.string(),
  pullRequest: titled.optional(),
  customer: titled.optional(),
  customerNeed: titled.extend({ customer: titled.nullish() }).optional(),
  oauthClientApproval: titled.optional(),
  productAnnouncement: titled.optional(),
  usageAlert: titled.optional(),
  workflowDefinition: titled.optional(),
});

export type RareRow = z.infer<typeof rareSchema>;

export function isRare(row: Row): boolean {
  return !(row.issue ?? row.project ?? row.initiativeId ?? row.documentId ?? row.postId);
}

export function rareSubjectOf({
  id: _,
  __typename,
  customerNeed,
  ...others
}: RareRow): LinearData["subject"] {
  const entity = customerNeed?.customer ?? customerNeed ?? Object.values(others).find(Boolean);
  // `PullRequestNotification` becomes `Pull request`.
  const kind = __typename
    .replace(/Notification$/, "")
    .replace(/\B[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);
  return { kind, title: entity?.title ?? undefined, url: entity?.url ?? undefined };
}
