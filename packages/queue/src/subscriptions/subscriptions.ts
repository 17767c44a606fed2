import type { Feedback, InboxRecord, LaneRules, Match, ReceiverKind, Routes } from "@linear-inbox/core";
import type { Db, Tx } from "@linear-inbox/store";
import { isRequest } from "../feedback/requests.js";
import { compileMatch, type Mismatch } from "./match.js";
import { compileRoutes, type Router } from "./routes.js";

/** What every process must know of a consumer's wakes, whether or not it has the receiver. */
export interface SharedWakeRules {
  /** `attached` is `each` or `waitForWake` on a consumer with no `wake`. */
  receiver: ReceiverKind | "attached";
  following: boolean;
  lanes: LaneRules;
  feedback: readonly Feedback[];
  /** Set if only what is addressed to it wakes it. */
  onlyRequests?: true;
  /** The receiver goes by an issue's labels. */
  needsLabels?: true;
  /** Set for a coding agent, which a guest does not start. */
  refusesGuests?: true;
  /** Set if it is told when a lane ends. */
  hearsLaneEnds?: true;
}

/** How a consumer differs from a plain reader of everything, which needs no more than its cursors. */
export interface Subscription {
  match: Match;
  markRead: boolean;
  wake?: SharedWakeRules | undefined;
}

/** Why a record is not for a consumer. `owner` is the consumer that it is for. */
export type PassOver =
  Mismatch | { by: "guest" | "not-addressed" } | { by: "routes" | "loop-guard"; owner: string };

const ONE_LANE: LaneRules = { per: "consumer", concurrency: 1, order: "oldest", stopOn: [] };

/** All the subscriptions and the routes, as the database has them. */
export class Subscriptions {
  readonly byConsumer: ReadonlyMap<string, Subscription>;
  readonly routes: Routes | undefined;
  readonly router: Router | undefined;
  readonly #matchers = new Map<string, ReturnType<typeof compileMatch>>();

  constructor(byConsumer: ReadonlyMap<string, Subscription>, routes: Routes | undefined) {
    this.byConsumer = byConsumer;
    this.routes = routes;
    this.router = routes && compileRoutes(routes);
    for (const [consumer, { match }] of byConsumer) this.#matchers.set(consumer, compileMatch(match));
  }

  lanesOf(consumer: string): LaneRules {
    return this.byConsumer.get(consumer)?.wake?.lanes ?? ONE_LANE;
  }

  /** Whether the record is a comment that stops this consumer. Of its `match`, only the actors count. */
  isStoppedBy(consumer: string, record: InboxRecord): boolean {
    if (!record.asksToStop || !record.scope?.issue || !this.lanesOf(consumer).stopOn.includes("comment"))
      return false;
    return compileMatch({ actors: this.byConsumer.get(consumer)?.match.actors })(record) === undefined;
  }

  isRouted(consumer: string): boolean {
    return this.router?.consumers.includes(consumer) ?? false;
  }

  /** Whether the inbox calls the consumer. If not, the consumer comes for its records. */
  isCalled(consumer: string): boolean {
    const receiver = this.byConsumer.get(consumer)?.wake?.receiver;
    return receiver === "command" || receiver === "http" || receiver === "function";
  }

  /** The list of the consumer's `match` that the record fails, if there is one. */
  mismatch(consumer: string, record: InboxRecord): Mismatch | undefined {
    return this.#matchers.get(consumer)?.(record);
  }

  passOver(consumer: string, record: InboxRecord): PassOver | undefined {
    const wake = this.byConsumer.get(consumer)?.wake;
    const unasked: PassOver | undefined =
      wake?.onlyRequests && !isRequest(record) ? { by: "not-addressed" } : undefined;
    if (record.event === "notice" && record.data?.notice === "loop")
      return record.data.consumer === consumer
        ? unasked
        : { by: "loop-guard", owner: String(record.data.consumer) };
    if (record.fromGuest && wake?.refusesGuests) return { by: "guest" };
    const owner = this.router && this.isRouted(consumer) ? this.router.ownerOf(record) : consumer;
    return owner === consumer ? (this.mismatch(consumer, record) ?? unasked) : { by: "routes", owner };
  }

  /** Whether the record could fall back from this lead. What the default refuses stays, or nobody would have it. */
  canMove(lead: string, record: InboxRecord): boolean {
    const { router } = this;
    if (!router?.leads.includes(lead) || record.route !== lead) return false;
    return this.passOver(router.default, { ...record, route: router.default }) === undefined;
  }
}

const NONE = new Subscriptions(new Map(), undefined);
const loaded = new WeakMap<Db, { id: string; subscriptions: Subscriptions }>();

/** It costs a query only after they have changed. */
export async function subscriptionsOf({ db, subscriptionsId: id }: Tx): Promise<Subscriptions> {
  if (id === "") return NONE;
  const known = loaded.get(db);
  if (known?.id === id) return known.subscriptions;
  const rows = await db.selectFrom("subscriptions").selectAll().orderBy("consumer").execute();
  const routes = await db.selectFrom("routes").select("rules").executeTakeFirst();
  const subscriptions = new Subscriptions(
    new Map(rows.map(({ consumer, rules }) => [consumer, JSON.parse(rules)])),
    routes && JSON.parse(routes.rules),
  );
  loaded.set(db, { id, subscriptions });
  return subscriptions;
}
