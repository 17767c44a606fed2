import { MAX_TIMER_MS, messageOf, Notifier, type Runtime, repeat, SECOND, toFault } from "@linear-inbox/core";
import {
  endHolds,
  noteWaiting,
  RENEW_MS,
  recover,
  rerouteToDefault,
  type Store,
  unknownConsumer,
} from "@linear-inbox/queue";
import { Alarm } from "./alarm.js";
import type { Client, Request } from "./client.js";
import { Heartbeat } from "./heartbeat.js";
import { Receipts } from "./receipts.js";
import { RunningWakes } from "./running-wakes.js";
import { type StepInput, type StepResult, step } from "./step.js";
import { StopMessages } from "./stop-messages.js";

export interface DispatcherContext {
  store: Store;
  runtime: Runtime;
  /** Takes secrets out of what a receiver said, before it is stored. */
  redact(text: string): string;
}

const AFTER_FAILURE_MS = SECOND;
/** How often a shutdown tries to store its receipts. Without a shutdown there is no limit. */
const TRIES_AT_SHUTDOWN = 5;
/** Recovery, holds and fallback are looked at this soon after a change, and so stay off the path of each wake. */
const UPKEEP_MS = SECOND;

/** The dispatcher from its first client until its last has finished. It sleeps until a commit or a due time. */
export class Loop {
  readonly #context: DispatcherContext;
  readonly #clients = new Set<Client>();
  readonly #notifier = new Notifier();
  readonly #heartbeat = new Heartbeat();
  readonly #receipts: Receipts;
  readonly #running: RunningWakes;
  readonly #messages: StopMessages;
  readonly #claimAlarm: Alarm;
  readonly #upkeepAlarm: Alarm;
  /** Clients that are told of their end once the heartbeat no longer names their consumers. */
  #finished: Client[] = [];
  #seen: number | undefined = -1;
  #announced = -1;
  /** During a turn, the highest count of changes that has been heard of. The turn may yet read or make those changes. */
  #heard: number | undefined;
  #isBeatDue = false;
  #hasNewClient = false;
  #failures = 0;
  #lastFault: string | undefined;

  constructor(context: DispatcherContext) {
    const { runtime, redact } = context;
    const { notify } = this.#notifier;
    this.#context = context;
    const holder = this.#heartbeat.id;
    this.#receipts = new Receipts(holder, redact, runtime.logger);
    this.#running = new RunningWakes({ holder, runtime, receipts: this.#receipts, onAnswer: notify });
    this.#messages = new StopMessages({ runtime, redact, onResult: notify });
    this.#claimAlarm = new Alarm(runtime.clock, notify);
    this.#upkeepAlarm = new Alarm(runtime.clock, notify);
  }

  add(client: Client): void {
    this.#clients.add(client);
    this.lookAgain();
  }

  /** For a change in this process: a new client, or a reload. */
  lookAgain(): void {
    this.#hasNewClient = true;
    this.#claimAlarm.within(0);
  }

  readonly notify = (): void => this.#notifier.notify();

  /** `onEnding` is called once it takes no further client. */
  async run(onEnding: () => void): Promise<void> {
    const { store, runtime } = this.#context;
    const unwatch = store.watch((changes) => {
      if (changes !== undefined && this.#heard !== undefined) this.#heard = Math.max(this.#heard, changes);
      else if (changes === undefined || changes > this.#announced) this.notify();
    });
    const stopBeating = repeat(runtime.clock, RENEW_MS, async () => {
      this.#isBeatDue = true;
      this.notify();
    });
    while (this.#clients.size > 0) {
      this.#heard = -1;
      await this.#turn().catch((error: unknown) => this.#fail(error));
      if (this.#heard > this.#announced) this.notify();
      this.#heard = undefined;
      for (const client of this.#clients) if (client.isFinished) this.#retire(client);
      const hasReceiptsLeft = this.#failures === 0 && this.#unstored().length > 0;
      if (this.#clients.size === 0 && hasReceiptsLeft) await this.#step().catch(() => {});
      if (this.#clients.size > 0) await this.#notifier.wait(runtime.clock, MAX_TIMER_MS);
    }
    onEnding();
    unwatch();
    this.#claimAlarm.clear();
    this.#upkeepAlarm.clear();
    await stopBeating();
    const calls = [...this.#running.calls(), ...this.#messages.calls()];
    for (const call of calls) call.cancelTimers();
    const unfinished = [...calls.map(({ ended }) => ended), ...this.#unstored().map(() => Promise.resolve())];
    await this.#heartbeat.end(store, unfinished).catch((error) => runtime.logger.debug(messageOf(error)));
    this.#tellFinished();
  }

  async #turn(): Promise<void> {
    if (this.#hasNewClient) {
      this.#hasNewClient = false;
      // With no fallback yet: a lead that is back gets its chance first.
      await this.#upkeep(false);
    }
    await this.#step();
    this.#tellFinished();
    if (this.#upkeepAlarm.take()) await this.#upkeep(true);
    this.#failures = 0;
    this.#lastFault = undefined;
  }

  async #upkeep(reroutes: boolean): Promise<void> {
    const { store, runtime } = this.#context;
    const limits = this.#requests().map(({ consumer, rules }) => ({
      consumer,
      maxPerIssue: rules.maxPerIssue,
    }));
    this.#upkeepAlarm.within(await recover(store, this.#heartbeat.id));
    if (limits.length > 0) this.#upkeepAlarm.within(await endHolds(store, limits));
    if (!reroutes) return;
    this.#upkeepAlarm.within(await rerouteToDefault(store, runtime.logger).then(({ waitMs }) => waitMs));
    this.#upkeepAlarm.within(await noteWaiting(store));
  }

  /** One for each consumer. A `sync` beside a running scheduler goes first, since it waits for its receipts. */
  #requests(): Request[] {
    const isOnce = ({ service }: Client): number => (service.mode === "once" ? 1 : 0);
    const all = [...this.#clients]
      .reverse()
      .sort((a, b) => isOnce(a) - isOnce(b))
      .flatMap((client) => client.requests())
      .sort((a, b) => Math.sign(a.slots) - Math.sign(b.slots));
    return [...new Map(all.map((request) => [request.consumer, request])).values()];
  }

  async #step(): Promise<void> {
    const clients = [...this.#clients];
    // A one-shot call that finds nothing never becomes a holder.
    const staying = clients.some(({ service, unsettled }) => service.mode !== "once" || unsettled.size > 0);
    const consumers = [
      ...new Set(clients.flatMap(({ service }) => service.targets().map(({ consumer }) => consumer))),
    ];
    const held = [...this.#running.ids(), ...this.#messages.ids()];
    const written = this.#heartbeat.consumers;
    const isOutdated = consumers.join() !== written.join() && (staying || written.length > 0);
    const input: StepInput = {
      heartbeat: this.#heartbeat,
      consumers,
      mustBeat: isOutdated || (this.#isBeatDue && written.length + held.length > 0),
      seen: this.#seen,
      isDue: this.#claimAlarm.take(),
      answers: this.#receipts.all(),
      told: this.#messages.results(),
      held,
      interruptible: this.#running.interruptible(),
      requests: this.#requests(),
    };
    this.#isBeatDue = false;
    this.#seen = undefined;
    const { store, runtime } = this.#context;
    let lookedAt = 0;
    const result = await step(store, input, ({ changes }) => {
      // So that its own commit does not wake it.
      this.#announced = changes;
      lookedAt = runtime.clock.now();
    });
    const waitMs = (await result.work?.claimed.waitMs) ?? 0;
    this.#running.noteLook(lookedAt);
    this.#seen = result.changes;
    if (result.hasBeaten) this.#heartbeat.consumers = consumers;
    if (result.work) this.#act(input, result.work, waitMs, clients);
  }

  #act(
    { answers, told, held, requests }: StepInput,
    work: NonNullable<StepResult["work"]>,
    waitMs: number,
    clients: Client[],
  ): void {
    const { offers, messages, unknown } = work.claimed;
    this.#receipts.noteStored(answers);
    this.#running.noteStored(answers, work.settled);
    this.#messages.noteStored(told);
    this.#running.follow(held, work.held);
    this.#running.interrupt(work.interruptions.ids);
    for (const wake of work.own) {
      if (wake.tellAt) this.#messages.giveBack(wake.id);
      else this.#running.giveBack(wake, "the answer to its claim was lost");
    }
    for (const offer of offers) this.#running.start(offer);
    for (const { claimant, wake } of messages) this.#messages.send(claimant, wake);
    for (const { consumer, client } of requests)
      if (unknown.includes(consumer) && client.service.isOwnConsumer)
        client.error = unknownConsumer(consumer);
    if (waitMs > 0)
      for (const client of clients) client.noteLook(requests.filter((request) => request.client === client));
    // Another session may be waiting behind one that now has its wake.
    const isServed = offers.some(({ claimant }) => claimant.state === "delivered") && clients.length > 1;
    this.#claimAlarm.within(isServed ? 0 : Math.min(waitMs, work.interruptions.waitMs));
    this.#upkeepAlarm.within(UPKEEP_MS);
  }

  #fail(error: unknown): void {
    const { message, fix } = toFault(error, "storage");
    const fault = fix ? `${message}. ${fix}` : message;
    if (fault !== this.#lastFault)
      this.#context.runtime.logger.warn(`no wake can be offered or settled: ${fault}`);
    this.#lastFault = fault;
    this.#failures++;
    this.#announced = -1;
    for (const client of this.#clients) {
      client.noteFailure(error);
      if (client.service.signal.aborted && ++client.triesAtShutdown >= TRIES_AT_SHUTDOWN)
        this.#abandon(client);
    }
    this.#tellFinished();
    this.#isBeatDue = true;
    this.#claimAlarm.clear();
    this.#claimAlarm.within(AFTER_FAILURE_MS);
    this.#upkeepAlarm.within(AFTER_FAILURE_MS);
  }

  /** The wakes for which this process has something to store. */
  #unstored(): string[] {
    return [...this.#receipts.all(), ...this.#messages.results()].map(({ id }) => id);
  }

  /** Stops waiting for a client's receipts. They are still stored if the database returns in time. */
  #abandon(client: Client): void {
    for (const id of this.#unstored())
      if (client.unsettled.delete(id))
        this.#context.runtime.logger.warn(
          `the receipt of ${id} was not stored, so that wake will be uncertain`,
        );
  }

  #retire(client: Client): void {
    this.#clients.delete(client);
    this.#finished.push(client);
    // Another client may have the same consumer, and now gets its turn.
    this.#claimAlarm.within(0);
  }

  #tellFinished(): void {
    for (const client of this.#finished.splice(0)) client.finish();
  }
}
