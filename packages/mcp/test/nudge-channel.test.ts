import { MINUTE, SECOND } from "@linear-inbox/core";
import { expect, onTestFinished, test } from "vitest";
import { newDatabase } from "../../../test/support/database.js";
import { feed } from "../../../test/support/feed.js";
import { newInbox } from "../../../test/support/inbox.js";
import { nudgeChannel } from "../src/channels/nudge-channel.js";

async function nudged() {
  const database = await newDatabase("sqlite");
  const source = feed();
  const consumers = { coder: { wake: { mcp: true, coalesce: 0, maxRecords: 1 } } };
  const inbox = await newInbox(database, { sources: [source], consumers });
  const times: number[] = [];
  const start = database.clock.now();
  const channel = nudgeChannel(
    inbox,
    await inbox.consumer("coder"),
    async () => {
      times.push(database.clock.now() - start);
    },
    () => {},
  );
  const ending = new AbortController();
  const running = channel.run(ending.signal);
  onTestFinished(() => {
    ending.abort();
    return running;
  });
  return {
    inbox,
    times,
    advance: database.advance,
    take: () => channel.wait(MINUTE, ending.signal),
    async receive(...keys: string[]) {
      source.add(...keys);
      await inbox.sync();
      await database.advance(0);
    },
  };
}

test("an unanswered nudge is repeated every three minutes, however much arrives, until the work is gone", async () => {
  const { inbox, times, advance, receive } = await nudged();
  await receive("a");
  await advance(MINUTE);
  await receive("b", "c");
  await advance(6 * MINUTE);
  expect(times).toEqual([0, 3 * MINUTE, 6 * MINUTE]);
  expect(await inbox.wakes()).toEqual([]);

  await (await inbox.consumer("coder")).seek("latest");
  await advance(10 * MINUTE);
  expect(times).toHaveLength(3);
});

test("a waiting call gets no nudge, and a backlog gets one for each wake, two seconds apart", async () => {
  const { inbox, times, advance, receive, take } = await nudged();
  const first = take();
  await advance(0);
  await receive("a", "b", "c");
  expect(times).toEqual([]);

  await inbox.ackWake((await first).id);
  await advance(0);
  await inbox.ackWake((await take()).id);
  await advance(10 * SECOND);
  expect(times).toEqual([0, 2 * SECOND]);
});
