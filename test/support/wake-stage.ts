import type { Source, WakePayload } from "@linear-inbox/core";
import { type Inbox, type InboxOptions, openInbox } from "@linear-inbox/host";
import type { WakeEntry } from "@linear-inbox/queue";
import type { Simulator } from "@linear-inbox/simulator";
import { type LinearOptions, linear } from "@linear-inbox/source-linear";
import { expect, onTestFinished } from "vitest";
import { type EngineName, newDatabase } from "./database.js";
import { draft, feed, keysOf } from "./feed.js";
import { newSimulator } from "./simulator.js";

/** A receiver that keeps what it is given. Set `answer` to change what it does. */
export function recorder(answer: (wake: WakePayload, signal: AbortSignal) => unknown = () => {}) {
  const self = {
    answer,
    wakes: [] as WakePayload[],
    keys: () => self.wakes.map(({ records }) => keysOf(records)),
    handler(wake: WakePayload, { signal }: { signal: AbortSignal }): unknown {
      self.wakes.push(wake);
      return self.answer(wake, signal);
    },
  };
  return self;
}

export const away = () => ({ receipt: "unavailable" });

export function crash(): never {
  throw new Error("the handler broke");
}

export const statesOf = (wakes: readonly WakeEntry[]): string[] => wakes.map(({ state }) => state);

export const inProject = (key: string, name: string) =>
  draft(key, { scope: { project: { id: `id-${name}`, name } } });

export const onIssue = (key: string, identifier: string) =>
  draft(key, { scope: { issue: { id: `id-${identifier}`, identifier } } });

export async function statusOf(inbox: Inbox, consumer: string) {
  return (await inbox.consumers()).find(({ name }) => name === consumer);
}

export async function unreadKeys(inbox: Inbox, consumer: string): Promise<string[]> {
  return keysOf((await (await inbox.consumer(consumer)).read()).records);
}

/** A database, a feed, and a way to open any number of inboxes on them. */
export async function newStage(engine: EngineName) {
  const database = await newDatabase(engine);
  const { clock } = database;
  const source = feed();

  async function open(options: InboxOptions = {}): Promise<Inbox> {
    const defaults = { database: database.location, clock, sources: [source], shutdownGrace: 0 };
    const inbox = await openInbox<Source>({ ...defaults, ...options });
    onTestFinished(() => inbox.close());
    return inbox;
  }

  return {
    ...database,
    source,
    open,
    /** Like `expect.poll`, while the clock runs on in small steps. */
    asTimePasses: <T>(probe: () => T) =>
      expect.poll(async () => {
        await database.advance(250);
        return probe();
      }),
    /** Moves time on, letting a receiver's lease be renewed at each step. */
    async work(ms: number): Promise<void> {
      for (let passed = 0; passed < ms; passed += 5000) {
        await expect.poll(() => clock.pending(), { interval: 1 }).toContain(5000);
        await database.advance(5000);
      }
      await expect.poll(() => clock.pending(), { interval: 1 }).toContain(5000);
    },
    /** The same on a simulated Linear, with the baseline taken. */
    async openLinear(
      options: InboxOptions = {},
      linearOptions: LinearOptions = {},
    ): Promise<{ inbox: Inbox; simulator: Simulator }> {
      const simulator = await newSimulator({ now: clock.now });
      const sources = [linear({ apiKey: simulator.apiKey, apiUrl: simulator.url, ...linearOptions })];
      const inbox = await open({ sources, ...options });
      await inbox.sync();
      return { inbox, simulator };
    },
  };
}
