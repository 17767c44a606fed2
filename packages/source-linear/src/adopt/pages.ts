import { InboxError } from "@linear-inbox/core";
import * as z from "zod";
import { type Answer, type Client, failedFor } from "../client/index.js";
import { grown, halved } from "../polling/page-size.js";
import { linearTime, MAX_EMPTY_PAGES, readAnswer } from "../polling/queries.js";
import { pageSchema } from "./queries.js";

export interface Page<Node> {
  nodes: Node[];
  /** Linear's clock. */
  now: number;
  textsOmitted: boolean;
}

interface Listing<Node> {
  query: string;
  variables(texts: boolean): Record<string, unknown>;
  node: z.ZodType<Node>;
  pageSize: number;
}

/** Walks the connection called `page`. A page that is too large is halved, and a single node then loses its texts. */
export async function* pages<Node>(client: Client, listing: Listing<Node>): AsyncGenerator<Page<Node>> {
  let size = { rows: listing.pageSize, safe: listing.pageSize };
  let after: string | null | undefined;

  async function ask(texts: boolean, wasHalf: boolean): Promise<Answer & { texts: boolean }> {
    const first = Math.min(size.rows, listing.pageSize);
    try {
      return {
        ...(await client.request(listing.query, { ...listing.variables(texts), first, after })),
        texts,
      };
    } catch (error) {
      if (!failedFor(error, "too-large") || !texts) throw error;
      size = halved(size, first, wasHalf);
      return ask(first > 1, true);
    }
  }

  for (let emptyPages = 0; emptyPages <= MAX_EMPTY_PAGES; ) {
    const answer = await ask(true, false);
    const { page } = readAnswer(pageSchema, answer);
    const nodes = readAnswer(z.array(listing.node), { data: page.nodes });
    yield { nodes, now: linearTime(answer), textsOmitted: !answer.texts };
    if (!page.pageInfo.hasNextPage) return;
    after = page.pageInfo.endCursor;
    emptyPages = nodes.length === 0 ? emptyPages + 1 : 0;
    size = grown(size);
  }
  throw new InboxError("api", "Linear keeps announcing more pages without sending anything");
}
