import {
  type Batch,
  InboxError,
  isoTime,
  MINUTE,
  type PollContext,
  SECOND,
  type Stop,
} from "@linear-inbox/core";
import { type Client, failedFor } from "../client/index.js";
import type { LinearData } from "../mapping/index.js";
import type { Settings } from "../options.js";
import type { Cursor, WatchPlace } from "../polling/cursor.js";
import type { QueryPart } from "../polling/queries.js";
import { openBlockers } from "./blockers.js";
import { issueNowOf, stopsOf } from "./findings.js";
import { endingsOf } from "./history.js";
import { nextTurn } from "./turn.js";
import {
  FEW_RELATIONS,
  inFullPart,
  type Page,
  pagesSchema,
  type Turn,
  turnPart,
  type WatchedRow,
  watchedSchema,
} from "./watch-query.js";

type Batches = AsyncGenerator<Batch<LinearData>>;

/** The `Date` header is rounded down, and written a little after the filter was applied. */
const MARGIN_MS = 5 * SECOND;
const IN_FULL_AT_ONCE = 20;
const MAX_FURTHER_REQUESTS = 16;
/** An issue that Linear fails on is left out for this long, so that it does not spoil every poll's request. */
const REST_MS = 5 * MINUTE;
const MAX_RESTING = 250;
/** The share for which a turn's size is chosen. */
const USUAL_SHARE = 0.25;

/** One poll's reading of the issues in `context.watched`. */
export class Watch {
  /** For the poll's first request. Undefined if there is nothing to read. */
  readonly part: QueryPart | undefined;
  readonly #client: Client;
  readonly #settings: Settings;
  readonly #context: PollContext;
  readonly #viewer: string;
  readonly #isBlocked: ReadonlyMap<string, boolean>;
  readonly #turn: Turn;
  readonly #resting: Map<string, number>;
  /** Null for one that Linear no longer has. */
  readonly #rows = new Map<string, WatchedRow | null>();
  #requestsLeft = MAX_FURTHER_REQUESTS;

  constructor(client: Client, settings: Settings, context: PollContext, { viewer, listedAt, watch }: Cursor) {
    const { watched = [], labels = false } = context;
    const now = context.clock.now();
    this.#client = client;
    this.#settings = settings;
    this.#context = context;
    this.#viewer = viewer;
    this.#isBlocked = new Map(watched.map(({ id, isBlocked }) => [id, isBlocked]));
    this.#resting = new Map(
      Object.entries(watch?.failedAt ?? {}).filter(([, at]) => Math.abs(now - at) < REST_MS),
    );
    const due = watched.filter(({ id }) => !this.#resting.has(id));
    const pauseMs = watch ? now - watch.at : MINUTE;
    this.#turn = nextTurn(due, watch, (pauseMs * (settings.quotaShare ?? USUAL_SHARE)) / USUAL_SHARE);
    this.part = due.length > 0 ? turnPart(this.#turn, isoTime(listedAt - MARGIN_MS), labels) : undefined;
  }

  /** Takes the answer to `part`, if there is one, and asks for what that leaves open. Returns the place for the cursor. */
  async read(data: unknown): Promise<WatchPlace | undefined> {
    if (this.#isBlocked.size === 0) return undefined;
    const { working, blocked, others } = this.#turn;
    const pages = pagesSchema.safeParse(data).data;
    const unread = [...this.#take(working, pages?.working), ...this.#take(blocked, pages?.blocked)];
    const changed = pages?.changed?.nodes.map(({ id }) => id) ?? [];
    // Of more than a page, the blocked ones can wait for their turn.
    if (pages?.changed?.pageInfo.hasNextPage)
      changed.push(...others.filter((id) => !this.#isBlocked.get(id)));
    await this.#readInFull([...unread, ...changed, ...blocked.filter((id) => this.#isInDoubt(id))]);
    return {
      at: this.#context.clock.now(),
      lastWorking: working.at(-1),
      lastBlocked: blocked.at(-1),
      failedAt: Object.fromEntries([...this.#resting].slice(-MAX_RESTING)),
    };
  }

  /** Adds what was read to the first batch, and takes the viewer's own acts out of every batch's stops. */
  async *addTo(batches: Batches, now: number): Batches {
    const { stops: kinds = [] } = this.#context;
    const rows = [...this.#rows];
    let found = rows
      .flatMap(([id, row]) => stopsOf(id, row, this.#viewer, now))
      .filter(({ kind }) => kinds.includes(kind));
    let issues = rows.map(([id, row]) => issueNowOf(id, row, this.#viewer, this.#settings.rules));
    for await (const batch of batches) {
      const stops = [...(await this.#withoutOwnActs(batch.stops ?? [])), ...found];
      yield {
        ...batch,
        ...((batch.stops || stops.length > 0) && { stops }),
        ...(issues.length > 0 && { issues }),
      };
      [found, issues] = [[], []];
    }
  }

  /** A notification names who changed the issue then. The change that holds now may be the viewer's. */
  async #withoutOwnActs(stops: readonly Stop[]): Promise<Stop[]> {
    const isOwnAct = ({ kind, issue }: Stop): boolean | undefined => {
      const row = this.#rows.get(issue.id);
      return row?.history && endingsOf(row, this.#viewer).find((ending) => ending.kind === kind)?.isOwnAct;
    };
    const unknown = stops.filter(
      (stop) => this.#isBlocked.has(stop.issue.id) && isOwnAct(stop) === undefined,
    );
    await this.#readInFull(unknown.map(({ issue }) => issue.id));
    return stops.filter((stop) => !isOwnAct(stop));
  }

  /** Whether a blocked issue needs its history, or more of its relations. */
  #isInDoubt(id: string): boolean {
    const row = this.#rows.get(id);
    if (!row) return false;
    const relations = row.inverseRelations?.nodes ?? [];
    const mayHaveMore = relations.length === FEW_RELATIONS && openBlockers(relations).length === 0;
    return mayHaveMore || endingsOf(row, this.#viewer).length > 0;
  }

  /** Returns the ids of which the page tells nothing. */
  #take(ids: readonly string[], page: Page): string[] {
    return ids.filter((id) => {
      const node = page?.nodes.find((it) => it.id === id);
      const isGone = page?.pageInfo.hasNextPage === false && !node;
      const row = isGone ? null : watchedSchema.safeParse(node).data;
      if (row !== undefined) this.#rows.set(id, row);
      return row === undefined;
    });
  }

  /** No failure here fails the poll. What is left unread has its turn later. */
  async #readInFull(wanted: readonly string[]): Promise<void> {
    const ids = [...new Set(wanted)];
    for (const id of ids) this.#rows.delete(id);
    // Relations cost most, so they are read only in an issue's turn, and apart from the rest.
    for (const inTurn of [false, true]) {
      const group = ids.filter((id) => this.#turn.blocked.includes(id) === inTurn);
      for (let start = 0; start < group.length; start += IN_FULL_AT_ONCE)
        await this.#bisect(group.slice(start, start + IN_FULL_AT_ONCE));
    }
  }

  async #bisect(ids: readonly string[]): Promise<void> {
    if (ids.length === 0 || this.#requestsLeft-- <= 0) return;
    const { labels = false, logger, clock } = this.#context;
    const { declarations, fields, variables } = inFullPart(
      ids,
      labels,
      ids.some((id) => this.#turn.blocked.includes(id)),
    );
    let [unread, why] = [ids, "Its answer lacks the issue, or has an unexpected shape"];
    try {
      const query = `query WatchedIssues(${declarations}) { ${fields} }`;
      const { data } = await this.#client.request(query, variables, { retry: false });
      unread = this.#take(ids, pagesSchema.safeParse(data).data?.working);
    } catch (error) {
      if (!(error instanceof InboxError)) throw error;
      why = error.message;
      if (error.code !== "api" || failedFor(error, "passing")) {
        this.#requestsLeft = 0;
        return logger.debug(`${this.#settings.name}: the issues at work were not read: ${why}`);
      }
    }
    const [only] = unread;
    if (ids.length === 1 && only !== undefined) {
      this.#resting.set(only, clock.now());
      return logger.warn(
        `${this.#settings.name}: Linear would not serve issue ${only}, so a stop may come late. ${why}`,
      );
    }
    const half = Math.ceil(unread.length / 2);
    await this.#bisect(unread.slice(0, half));
    await this.#bisect(unread.slice(half));
  }
}
