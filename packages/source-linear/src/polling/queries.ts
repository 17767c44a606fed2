import { InboxError } from "@linear-inbox/core";
import * as z from "zod";
import type { Answer } from "../client/index.js";
import {
  namedViewerSchema,
  type RowExtras,
  rowFragments,
  VIEWER_FIELDS,
  type Viewer,
} from "../mapping/index.js";
import { type Entry, linearTimeSchema } from "./cursor.js";

export const MAX_PAGE_SIZE = 250;
/** Linear may send a page with nothing in it, but not for ever. */
export const MAX_EMPTY_PAGES = 20;
/** Keeps a request near 100 KB. Known rows beyond it are listed, and left out here. */
const MAX_EXCLUDED_IDS = 2500;

/** Fields to add to a query, with the variables that they need. */
export interface QueryPart {
  declarations: string;
  fields: string;
  variables: Record<string, unknown>;
}

const VARIABLES = "$filter: NotificationFilter!, $first: Int!, $after: String";

function page(selection: string, viewer = "id"): string {
  return `viewer { ${viewer} }
  notifications(filter: $filter, first: $first, after: $after, includeArchived: true, orderBy: createdAt) {
    nodes { ${selection} }
    pageInfo { hasNextPage endCursor }
  }`;
}

export const IDS = `query NotificationIds(${VARIABLES}) { ${page("id createdAt type")} }`;

export function rowsQuery(extras: RowExtras, beside?: QueryPart): string {
  const [declarations, fields] = beside ? [`, ${beside.declarations}`, `${beside.fields} `] : ["", ""];
  return `query Notifications(${VARIABLES}, $texts: Boolean!${declarations}) { ${page("...Row", VIEWER_FIELDS)} ${fields}}\n${rowFragments(extras)}`;
}

export const viewerSchema = z.object({ viewer: z.object({ id: z.string().min(1) }) });
export const entrySchema = z.object({ id: z.string().min(1), createdAt: linearTimeSchema });
export const listedSchema = entrySchema.extend({ type: z.string() });
export type Listed = z.infer<typeof listedSchema>;

/** Nodes are read apart, so that one bad row does not spoil its page. */
export const pageSchema = z.object({
  viewer: namedViewerSchema,
  notifications: z.object({
    nodes: z.array(z.unknown()),
    pageInfo: z.object({ hasNextPage: z.boolean(), endCursor: z.string().nullish() }),
  }),
});

/** Rows as Linear served them, and whose they are. */
export interface Served {
  viewer: Viewer;
  nodes: readonly unknown[];
}

export function readAnswer<T>(schema: z.ZodType<T>, { data }: Pick<Answer, "data">): T {
  const parsed = schema.safeParse(data);
  if (parsed.success) return parsed.data;
  const path = parsed.error.issues[0]?.path.join(".") || "data";
  throw new InboxError("api", `Linear's answer has an unexpected shape at ${path}`);
}

export function linearTime({ date }: Answer): number {
  if (date !== undefined) return date;
  throw new InboxError("api", "Linear's answer has no Date header, so its clock is unknown", {
    fix: "If a proxy stands in between, let it pass the Date header on.",
  });
}

export function endlessListing(): InboxError {
  return new InboxError("api", "Linear keeps announcing more notifications without sending any");
}

/** All of `seen` is left out, and as much of `known` as fits. */
export function listingFilter(
  types: readonly string[],
  createdAt: { gte: string; lt?: string | undefined },
  known: readonly Entry[],
  seen: readonly string[] = [],
): object {
  const nin = [...seen, ...known.slice(-MAX_EXCLUDED_IDS).map(({ id }) => id)];
  return { type: { in: types }, createdAt, ...(nin.length > 0 && { id: { nin } }) };
}
