import { SECOND } from "@linear-inbox/core";
import { describe, expect, test } from "vitest";
import { engines } from "../../../test/support/database.js";
import { away, crash, newStage, onIssue, statusOf } from "../../../test/support/wake-stage.js";

async function scene(engine, wake) {
  const stage = await newStage(engine);
  const inbox = await stage.open({ consumers: { coder: { wake: { per: "issue", coalesce: 0, ...wake } } } });
  let count = 0;
  return {
    ...stage,
    inbox,
    async receive(...issues: string[]) {
      for (const issue of issues) stage.source.add(onIssue(`r${++count}`, issue));
      await inbox.sync();
    },
    status: () => statusOf(inbox, "coder"),
    reasons: async () => (await statusOf(inbox, "coder")).queued.reasons,
  };
}

const deliver = () => ({ receipt: "delivered" });

describe.each(engines)("on %s", (engine) => {
  test("each lane waits for its own reason, in status, findings and trace", async () => {
    const { inbox, receive, status } = await scene(engine, { handler: deliver, concurrency: 2 });
    await receive("ENG-1", "ENG-2", "ENG-3");
    await receive("ENG-2");
    const { running, queued, findings } = await status();
    expect(running).toMatchObject([
      { issue: "ENG-1", turn: 1, awaits: "ack" },
      { issue: "ENG-2", turn: 1, awaits: "ack" },
    ]);
    const { id } = running[1];
    expect(queued).toMatchObject({
      lanes: 2,
      first: [
        { issue: "ENG-2", reason: "open-wake", behind: id },
        { issue: "ENG-3", reason: "concurrency", behind: undefined },
      ],
    });
    expect(findings.map(({ message }) => message)).toEqual([
      expect.stringContaining(`ENG-2 has work, behind ${id}`),
      expect.stringContaining("2 of 2 wakes open"),
    ]);
    expect((await inbox.trace("#4")).reason).toContain(id);
    expect((await inbox.trace("#3")).reason).toContain("no free place");

    await inbox.stopWake(id);
    expect(await inbox.trace("#2")).toMatchObject({
      outcome: "stopped",
      reason: expect.stringContaining("by hand"),
    });
    expect(await inbox.trace("#4")).toMatchObject({
      outcome: "withdrawn",
      reason: expect.stringContaining("by hand"),
    });
    expect((await status()).findings[0].message).toContain(
      `${id} is stopped, but whoever has it has not been told`,
    );
  });

  test("a lane whose records a reader took is not queued, and the list is bounded", async () => {
    const { inbox, receive, status } = await scene(engine, { mcp: true });
    await receive(...Array.from({ length: 30 }, (_, n) => `ENG-${n}`));
    await (await inbox.consumer("coder")).ack(5);
    const { queued } = await status();
    expect(queued).toMatchObject({ lanes: 25, capped: false, reasons: { "no-receiver": 25 } });
    expect(queued.first.map(({ issue }) => issue)).toEqual(
      Array.from({ length: 10 }, (_, n) => `ENG-${n + 5}`),
    );
  });

  test.for([
    ["backoff", { handler: away }],
    ["following-off", { handler: deliver, following: false }],
  ] as const)("a lane waits for %s", async ([reason, wake]) => {
    const { receive, reasons } = await scene(engine, wake);
    await receive("ENG-1");
    expect(await reasons()).toEqual({ [reason]: 1 });
  });

  test("with a receiver attached, a lane waits for its window and then for its retry", async () => {
    const wake = { handler: crash, coalesce: 3 * SECOND, onUncertain: "retry" };
    const { inbox, source, reasons, asTimePasses } = await scene(engine, wake);
    source.add(onIssue("a", "ENG-1"));
    inbox.start();
    await asTimePasses(reasons).toEqual({ coalescing: 1 });
    await asTimePasses(reasons).toEqual({ retry: 1 });
  });

  test("stopping an earlier wake by its id spares the one that its lane has moved on to", async () => {
    let handler: () => unknown = crash;
    const { inbox, receive } = await scene(engine, { handler: () => handler() });
    await receive("ENG-1");
    const [{ id }] = await inbox.wakes();
    handler = deliver;
    await receive("ENG-1");
    await inbox.stopWake(id);
    expect(await inbox.wakes()).toMatchObject([{ state: "delivered" }, { state: "stopped" }]);
  });
});

test("a pause is no longer reported once the consumer has no wake", async () => {
  const { receive, status, open } = await scene("sqlite", { exec: ["false"], pauseAfter: 1 });
  await receive("ENG-1");
  await receive("ENG-2");
  expect((await status()).findings).toMatchObject([{ about: "pause" }, { about: "uncertain" }]);
  const reader = await open({ consumers: { coder: {} } });
  expect(await statusOf(reader, "coder")).toMatchObject({
    pause: undefined,
    findings: [{ about: "uncertain" }],
  });
});

test("the advice on removed records clears its warning, and acknowledges nothing", async () => {
  const { receive, status, inbox } = await scene("sqlite", { mcp: true });
  await receive("ENG-1");
  await inbox.purge();
  await receive("ENG-2");
  expect((await status()).findings.at(-1).fix).toContain("`linear-inbox ack 0 --consumer coder`");
  await (await inbox.consumer("coder")).ack(0);
  expect(await status()).toMatchObject({ missed: 0, unread: 1 });
});
