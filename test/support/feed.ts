import type { Draft, EventDraft, PollContext, Source } from "@linear-inbox/core";

export function draft(key: string, fields: Partial<EventDraft> = {}): EventDraft {
  return {
    key,
    event: "commented",
    summary: `Summary of ${key}`,
    content: `Content of ${key}`,
    createdAt: "2026-01-05T09:00:00.000Z",
    actor: { id: "user-1", name: "Tester", email: "tester@example.com", kind: "user" },
    data: {},
    ...fields,
  };
}

export function keysOf(records: readonly { key: string }[]): string[] {
  return records.map(({ key }) => key);
}

export interface Feed extends Source {
  /** A string stands for a plain comment with that key. */
  add(...events: (string | Draft)[]): void;
  /** The clock's time at the start of each poll. */
  readonly polls: number[];
  /** Awaited before each batch, so it can hold a poll up or fail it. */
  beforeBatch?: ((context: PollContext, position: number) => unknown) | undefined;
}

/** A user's own source: a list of events, with the position in it as the cursor. */
export function feed(
  name = "feed",
  { batchSize = 50, ...fields }: Partial<Source> & { batchSize?: number } = {},
): Feed {
  const events: Draft[] = [];
  const source: Feed = {
    name,
    polls: [],
    add(...added) {
      for (const event of added) events.push(typeof event === "string" ? draft(event) : event);
    },
    async *poll(context) {
      source.polls.push(context.clock.now());
      let position = Number(context.cursor ?? 0);
      do {
        await source.beforeBatch?.(context, position);
        const records = events.slice(position, position + batchSize);
        position += records.length;
        yield { records, cursor: String(position), total: events.length };
      } while (position < events.length);
    },
    ...fields,
  };
  return source;
}

/** A promise that the test resolves. */
export function gate(): { opened: Promise<void>; open(): void } {
  let open = (): void => {};
  const opened = new Promise<void>((resolve) => {
    open = resolve;
  });
  return { opened, open };
}
