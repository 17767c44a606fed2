import { MINUTE, SECOND } from "@linear-inbox/core";
import { describe, expect, test } from "vitest";
import { engines } from "../../../test/support/database.js";
import { recordingLogger } from "../../../test/support/inbox.js";
import { inProject, newStage, unreadKeys } from "../../../test/support/wake-stage.js";

function collect(loop: AsyncIterable<{ key: string }>): string[] {
  const keys: string[] = [];
  void (async () => {
    for await (const { key } of loop) keys.push(key);
  })();
  return keys;
}

describe.each(engines)("on %s", (engine) => {
  test.each([
    ["plain", {}],
    ["subscribed", { match: { events: ["commented"] } }],
  ])(
    "two loops without ack each get a %s consumer's records once, and leave them unread",
    async (_kind, me) => {
      const { open, source } = await newStage(engine);
      const inbox = await open({ consumers: { me } });
      const keys = Array.from({ length: 60 }, (_, at) => `key${at}`);
      source.add(...keys);
      await inbox.sync();
      const consumer = await inbox.consumer("me");
      const seen = [1, 2].map(() => collect(consumer.records({ ack: false })));
      await expect.poll(() => seen).toEqual([keys, keys]);
      source.add("late");
      await inbox.sync();
      await expect.poll(() => seen).toEqual([1, 2].map(() => [...keys, "late"]));
      expect(await consumer.unread()).toMatchObject({ unread: 61 });
    },
  );

  test("a loop without ack gets a record that falls back to its consumer after later ones", async () => {
    const { open, source, jump } = await newStage(engine);
    const inbox = await open({
      consumers: { main: {}, lead: {} },
      routes: { default: "main", projects: { Billing: "lead" } },
    });
    source.add(inProject("bill", "Billing"), "loose");
    await inbox.sync();
    const seen = collect((await inbox.consumer("main")).records({ ack: false }));
    await expect.poll(() => seen).toEqual(["loose"]);
    await jump(10 * MINUTE);
    await inbox.sync();
    source.add("last");
    await inbox.sync();
    await expect.poll(() => seen).toEqual(["loose", "bill", "last"]);
    expect(await unreadKeys(inbox, "main")).toEqual(["bill", "loose", "last"]);
  });

  test("a loop says once that records were removed unread, or that it waits for another", async () => {
    const { open, source, clock, advance } = await newStage(engine);
    const logger = recordingLogger();
    const inbox = await open({ logger });
    source.add("gone");
    await inbox.sync();
    await inbox.purge();
    const consumer = await inbox.consumer();
    for (const loops of [1, 2]) {
      collect(consumer.records());
      await expect.poll(() => logger.lines).toHaveLength(loops);
    }
    const bothWait = () => expect.poll(() => clock.pending().filter((ms) => ms === SECOND)).toHaveLength(2);
    await bothWait();
    await advance(SECOND);
    await bothWait();
    expect(logger.lines).toEqual([
      expect.stringMatching(/^warn: 1 of the records of consumer inbox had been removed/),
      expect.stringMatching(/^info: another loop is reading for consumer inbox/),
    ]);
  });
});
