import { InboxError, isoTime } from "@linear-inbox/core";
import { type Client, failedFor, VIEWER } from "../client/index.js";
import type { RowExtras } from "../mapping/index.js";
import { type Cursor, type Entry, entriesOf } from "./cursor.js";
import {
  entrySchema,
  linearTime,
  listingFilter,
  pageSchema,
  type QueryPart,
  readAnswer,
  rowsQuery,
  type Served,
  viewerSchema,
} from "./queries.js";

/** Linear charges for the page size, rows or none, so the request that every idle poll makes is small. */
const FIRST_PAGE_SIZE = 20;

export interface FirstLook {
  viewer: string;
  /** Linear's clock. Whatever was visible then is found by this poll. */
  now: number;
  /** Every new row, newest first, if the first page held them all. */
  all?: Served & { entries: Entry[] };
  /** The whole answer, for what was asked beside the rows. */
  data?: unknown;
}

export async function askWhoAndWhen(client: Client): Promise<FirstLook> {
  const answer = await client.request(VIEWER);
  return { viewer: readAnswer(viewerSchema, answer).viewer.id, now: linearTime(answer) };
}

/** The first request of a poll, and for most polls the only one. */
export async function firstLook(
  client: Client,
  types: readonly string[],
  cursor: Cursor,
  extras: RowExtras,
  beside?: QueryPart,
): Promise<FirstLook> {
  const filter = listingFilter(types, { gte: isoTime(cursor.since) }, entriesOf(cursor));
  try {
    const variables = { filter, first: FIRST_PAGE_SIZE, texts: true, ...beside?.variables };
    const answer = await client.request(rowsQuery(extras, beside), variables);
    const { viewer, notifications } = readAnswer(pageSchema, answer);
    const { nodes, pageInfo } = notifications;
    const look = { viewer: viewer.id, now: linearTime(answer), data: answer.data };
    const listed = nodes.flatMap((node) => entrySchema.safeParse(node).data ?? []);
    if (pageInfo.hasNextPage || listed.length < nodes.length) return look;
    return {
      ...look,
      all: { entries: listed.filter(({ id }) => !Object.hasOwn(cursor.at, id)), viewer, nodes },
    };
  } catch (error) {
    // What was asked beside the rows must never keep them from being read.
    if (
      beside &&
      error instanceof InboxError &&
      ["api", "timeout"].includes(error.code) &&
      !error.retryAfterMs
    )
      return firstLook(client, types, cursor, extras);
    // One row can spoil the page. The listing of ids joins nothing, so it will still work.
    if (failedFor(error, "too-large", "not-found", "unresolved")) return askWhoAndWhen(client);
    throw error;
  }
}
