import type { EventDraft, Stop } from "@linear-inbox/core";
import { type Client, failedFor, RequestError } from "../client/index.js";
import type { AuthorFilter } from "../filters.js";
import {
  isRow,
  type LinearData,
  lookUp,
  type RowExtras,
  toDraft,
  withinSizeLimit,
} from "../mapping/index.js";
import type { Entry } from "./cursor.js";
import { FULL_PAGE, grown, halved } from "./page-size.js";
import {
  endlessListing,
  MAX_EMPTY_PAGES,
  pageSchema,
  readAnswer,
  rowsQuery,
  type Served,
} from "./queries.js";

export interface RowFailure {
  why: string;
  /** Linear said that the row, or something it needs, does not exist. An outage does not look like that. */
  isGone: boolean;
}

/** What became of one listed row. */
export type Outcome =
  | { entry: Entry; draft: EventDraft<LinearData>; failure?: undefined }
  | { entry: Entry; draft?: undefined; failure: RowFailure };

/** Made as they are read, once, so that a page that was fetched ahead holds no drafts. */
export type Outcomes = Iterable<Outcome>;

function* mapLazily<T>(items: readonly T[], toOutcome: (item: T) => Outcome): Outcomes {
  for (const item of items) yield toOutcome(item);
}

const NO_SUCH_ID = "00000000-0000-4000-8000-000000000000";

/** Whether a single row in the request could be the cause. */
function mayBeOneRow(error: unknown): error is RequestError {
  return failedFor(error, "too-large", "not-found", "unresolved");
}

/** Fetches listed rows in full, and finds out which of them Linear cannot serve. */
export class Details {
  readonly #client: Client;
  readonly #stopEvents: readonly Stop["kind"][];
  readonly #query: string;
  readonly #mayRead: AuthorFilter | undefined;
  readonly #asides: boolean;
  #pageSize = FULL_PAGE;

  constructor(
    client: Client,
    stopEvents: readonly Stop["kind"][] = [],
    extras: RowExtras = {},
    mayRead?: AuthorFilter,
    asides = false,
  ) {
    this.#asides = asides;
    this.#mayRead = mayRead;
    this.#query = rowsQuery(extras);
    this.#client = client;
    this.#stopEvents = stopEvents;
  }

  /** An outcome for each entry, in their order, a request's worth at a time. `served` spares the request. */
  async *of(entries: readonly Entry[], served?: Served): AsyncGenerator<Outcomes> {
    const atHand = served && (await this.#attempt(this.#read(entries, served, true)));
    if (atHand && !(atHand instanceof RequestError)) {
      yield atHand;
      return;
    }
    for (let start = 0; start < entries.length; ) {
      const group = entries.slice(start, start + this.#pageSize.rows);
      start += group.length;
      yield* this.#bisect(group);
    }
  }

  async *#bisect(group: readonly Entry[], isHalf = false): AsyncGenerator<Outcomes> {
    if (group.length <= this.#pageSize.rows) {
      const result = await this.#attempt(this.#load(group, true));
      if (!(result instanceof RequestError)) {
        this.#pageSize = grown(this.#pageSize);
        yield result;
        return;
      }
      if (group.length === 1) {
        yield await this.#rescue(group, result);
        return;
      }
      if (result.reason === "too-large") this.#pageSize = halved(this.#pageSize, group.length, isHalf);
    }
    const half = Math.ceil(group.length / 2);
    yield* this.#bisect(group.slice(0, half), true);
    yield* this.#bisect(group.slice(half), true);
  }

  /** For a row that failed when asked for alone. */
  async #rescue(alone: readonly Entry[], error: RequestError): Promise<Outcomes> {
    if (error.reason === "too-large") {
      const bare = await this.#attempt(this.#load(alone, false));
      if (!(bare instanceof RequestError)) {
        // Linear works now, so only a second cut-off shows that the texts were the cause.
        const whole = await this.#attempt(this.#load(alone, true));
        return whole instanceof RequestError ? bare : whole;
      }
    }
    // The same query for no row at all. If that throws too, the fault is Linear's and not this row's.
    await this.#fetch([NO_SUCH_ID], true);
    const failure = { why: error.message, isGone: error.reason === "not-found" };
    return alone.map((entry) => ({ entry, failure }));
  }

  #attempt(work: Promise<Outcomes>): Promise<Outcomes | RequestError> {
    return work.catch((error: unknown) => (mayBeOneRow(error) ? error : Promise.reject(error)));
  }

  async #load(group: readonly Entry[], texts: boolean): Promise<Outcomes> {
    const ids = group.map(({ id }) => id);
    return this.#read(group, await this.#fetch(ids, texts), texts);
  }

  async #fetch(ids: readonly string[], texts: boolean): Promise<Served> {
    const wanted = new Set(ids);
    const found: unknown[] = [];
    let after: string | null | undefined;
    for (let emptyPages = 0; emptyPages <= MAX_EMPTY_PAGES; ) {
      const variables = { filter: { id: { in: [...wanted] } }, first: wanted.size, after, texts };
      const answer = await this.#client.request(this.#query, variables);
      const { viewer, notifications } = readAnswer(pageSchema, answer);
      const { nodes, pageInfo } = notifications;
      const fresh = nodes.filter((node) => wanted.delete(idOf(node)));
      found.push(...fresh);
      if (!pageInfo.hasNextPage || wanted.size === 0) return { viewer, nodes: found };
      // After a short page the rest is asked for by id, which needs no page cursor.
      after = fresh.length === 0 ? pageInfo.endCursor : undefined;
      emptyPages = fresh.length === 0 ? emptyPages + 1 : 0;
    }
    throw endlessListing();
  }

  async #read(group: readonly Entry[], { viewer, nodes }: Served, texts: boolean): Promise<Outcomes> {
    const parsed = new Map(nodes.map((node) => [idOf(node), isRow(node) ? node : undefined]));
    const options = { viewer, textsOmitted: !texts, stopEvents: this.#stopEvents, mayRead: this.#mayRead };
    const lookups = await lookUp(
      group.flatMap(({ id }) => parsed.get(id) ?? []),
      async (query, variables) => (await this.#client.request(query, variables)).data,
      { ...options, asidesFor: this.#asides ? viewer : undefined },
    );
    return mapLazily(group, (entry) => {
      const failed = (why: string, isGone = false): Outcome => ({ entry, failure: { why, isGone } });
      if (!parsed.has(entry.id)) return failed("Linear listed it, and then did not return it", true);
      const row = parsed.get(entry.id);
      if (!row) return failed("It has an unexpected shape");
      const draft = withinSizeLimit(toDraft(row, lookups, options));
      return draft ? { entry, draft } : failed("It is over 8 MB, even without its texts");
    });
  }
}

function idOf(node: unknown): string {
  return typeof node === "object" && node !== null && "id" in node && typeof node.id === "string"
    ? node.id
    : "";
}
