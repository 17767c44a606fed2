import type { Simulator } from "@linear-inbox/simulator";
import { describe, expect, test } from "vitest";
import { engines } from "../../../test/support/database.js";
import { away, crash, newStage, recorder, statesOf, statusOf } from "../../../test/support/wake-stage.js";

const readIds = ({ notifications }: Simulator): string[] =>
  notifications.filter(({ readAt }) => readAt !== null).map(({ id }) => id);

describe.each(engines)("on %s", (engine) => {
  test("nothing is marked before consumption, and an unseen sibling stays unread", async () => {
    const coder = recorder(away);
    const { inbox, simulator } = await (await newStage(engine)).openLinear({
      consumers: {
        coder: { wake: coder.handler, markRead: true, match: { events: ["mentioned"] } },
        other: { wake: () => {} },
      },
    });
    const pair = simulator.mention();
    simulator.comment();
    await inbox.sync();
    coder.answer = crash;
    const id = (await inbox.sync()).wakes[0]?.id ?? "";
    await inbox.retryWake(id);
    coder.answer = () => ({ receipt: "delivered" });
    expect(statesOf((await inbox.sync()).wakes)).toEqual(["delivered"]);
    expect(readIds(simulator)).toEqual([]);

    await inbox.ackWake(id);
    await inbox.sync();
    expect(readIds(simulator).sort()).toEqual([pair.mention.id, pair.comment.id].sort());
  });

  test("a plain reader marks what it acknowledges, and not what it reads or skips", async () => {
    const { openLinear } = await newStage(engine);
    const { inbox, simulator } = await openLinear({ consumers: { reader: { markRead: true } } });
    const first = simulator.comment();
    simulator.advance(1000);
    simulator.comment();
    await inbox.sync();
    const reader = await inbox.consumer("reader");
    await reader.read();
    await inbox.sync();
    expect(readIds(simulator)).toEqual([]);
    await reader.ack(1);
    await reader.seek("latest");
    await inbox.sync();
    expect(readIds(simulator)).toEqual([first.id]);
  });

  test("a failed mark troubles no delivery, and a later sync makes it", async () => {
    const coder = recorder(() => simulator.fail("bad-argument"));
    const { openLinear } = await newStage(engine);
    const { inbox, simulator } = await openLinear({
      consumers: { coder: { wake: coder.handler, markRead: true } },
    });
    const { id } = simulator.comment();
    expect(await inbox.sync()).toMatchObject({ runs: [{ outcome: "ok" }], wakes: [{ state: "consumed" }] });
    expect(await statusOf(inbox, "coder")).toMatchObject({ marksDue: 1 });
    await inbox.sync();
    expect(readIds(simulator)).toEqual([id]);
    expect(await statusOf(inbox, "coder")).toMatchObject({ marksDue: 0 });
    expect(coder.wakes).toHaveLength(1);
  });

  test("the scheduler marks as soon as a wake is consumed", async () => {
    const consumers = { coder: { wake: { handler() {}, coalesce: 0 }, markRead: true } };
    const { inbox, simulator } = await (await newStage(engine)).openLinear({ consumers });
    const { id } = simulator.comment();
    inbox.start();
    await expect.poll(() => readIds(simulator)).toEqual([id]);
  });

  test("a mention that is unread again is not marked with the comment that it replaced", async () => {
    const { openLinear } = await newStage(engine);
    const { inbox, simulator } = await openLinear({ consumers: { reader: { markRead: true } } });
    const reader = await inbox.consumer("reader");
    const { comment, mention } = simulator.mention({ mentionVisibleAfterMs: 5000 });
    await inbox.sync();
    await reader.ack(1);
    await inbox.sync();
    simulator.advance(5000);
    await inbox.sync({ wake: false });
    inbox.start({ poll: false });
    await inbox.sync();
    expect(readIds(simulator)).toEqual([comment.id]);
    await reader.ack(2);
    await expect.poll(() => readIds(simulator)).toContain(mention.id);
  });
});
