import type { Match } from "@linear-inbox/core";
import { HOUR, MINUTE } from "@linear-inbox/core";
import { describe, expect, test } from "vitest";
import { engines } from "../../../test/support/database.js";
import { draft, keysOf } from "../../../test/support/feed.js";
import {
  crash,
  newStage,
  onIssue,
  recorder,
  statusOf,
  unreadKeys,
} from "../../../test/support/wake-stage.js";

describe.each(engines)("on %s", (engine) => {
  test.for<[Match, string[]]>([
    [{ events: ["assigned"] }, ["task"]],
    [{ teams: ["e*"] }, ["task"]],
    [{ projects: ["billing*"] }, ["task"]],
    [{ actors: ["tester@example.com"] }, ["task", "chat"]],
    [{ actors: ["TESTER"], events: ["commented"] }, ["chat"]],
    [{ sources: ["other"] }, []],
  ])("match %j wakes for %j, and the rest stays in the history", async ([match, keys]) => {
    const { open, source } = await newStage(engine);
    const coder = recorder();
    const inbox = await open({ consumers: { coder: { match, wake: coder.handler }, reader: { match } } });
    const scope = {
      team: { id: "t", key: "ENG", name: "Builders" },
      project: { id: "p", name: "Billing 2" },
    };
    const impostor = { id: "user-2", name: "tester@example.com", kind: "user" } as const;
    source.add(draft("task", { event: "assigned", scope }), "chat", draft("fake", { actor: impostor }));
    await inbox.sync();
    expect(coder.keys().flat()).toEqual(keys);
    expect(await unreadKeys(inbox, "coder")).toEqual([]);
    expect(await unreadKeys(inbox, "reader")).toEqual(keys);
    expect(await inbox.history()).toHaveLength(3);
  });

  test("a later mention wakes only who has not taken the comment", async () => {
    const [took, lost, picky] = [recorder(), recorder(crash), recorder()];
    const { inbox, simulator } = await (await newStage(engine)).openLinear({
      consumers: {
        took: { wake: took.handler },
        lost: { wake: lost.handler },
        picky: { wake: picky.handler, match: { events: ["mentioned"] } },
        absent: { wake: { mcp: true, coalesce: 0 } },
      },
    });
    simulator.mention({ mentionVisibleAfterMs: 5000 });
    await inbox.sync();
    simulator.advance(5000);
    await inbox.sync();
    const mention = { event: "mentioned", seq: 2, supersedes: 1 };
    expect(took.wakes).toMatchObject([{ records: [{ event: "commented" }] }]);
    expect(lost.wakes).toMatchObject([{ records: [{ event: "commented" }] }]);
    expect(picky.wakes).toMatchObject([{ records: [mention] }]);
    expect(await (await inbox.consumer("absent")).waitForWake()).toMatchObject({ records: [mention] });

    await inbox.retryWake(lost.wakes[0]?.id ?? "");
    await inbox.sync();
    expect(lost.wakes[1]).toMatchObject({ attempt: 2, records: [mention] });
  });

  describe("the loop guard", () => {
    async function tripped() {
      const stage = await newStage(engine);
      const coder = recorder();
      const wake = { handler: coder.handler, maxPerIssue: 2 };
      const inbox = await stage.open({ consumers: { coder: { wake, match: { events: ["commented"] } } } });
      for (const key of ["a", "b", "c", "d"]) {
        stage.source.add(onIssue(key, "ENG-1"));
        await inbox.sync();
      }
      return { ...stage, inbox, coder };
    }

    test("holds one issue's records, with one notice", async () => {
      const { inbox, coder, source } = await tripped();
      source.add(onIssue("other", "ENG-2"));
      await inbox.sync();
      const notices = await inbox.history({ event: "notice" });
      expect(notices).toMatchObject([
        { content: expect.stringContaining("wakes release ENG-1 --consumer coder") },
      ]);
      expect(coder.keys()).toEqual([["a"], ["b"], keysOf(notices), ["other"]]);
      expect(await statusOf(inbox, "coder")).toMatchObject({
        held: 2,
        findings: [{ fix: expect.stringContaining("wakes release") }],
      });
    });

    test("counts the wakes of records that retention has removed", async () => {
      const { open, source, jump } = await newStage(engine);
      const coder = recorder();
      const consumers = { coder: { wake: { handler: coder.handler, maxPerIssue: 1 } } };
      const inbox = await open({ consumers, messageTtlDays: 0 });
      source.add(onIssue("a", "ENG-1"));
      await inbox.sync();
      await (await inbox.consumer()).ack(1);
      await inbox.sync();
      expect(await inbox.history()).toEqual([]);
      source.add(onIssue("b", "ENG-1"));
      await inbox.sync();
      expect(await statusOf(inbox, "coder")).toMatchObject({ held: 1 });
      await jump(HOUR);
      await inbox.sync();
      expect(coder.keys().at(-1)).toEqual(["b"]);
    });

    test("lets them flow on release", async () => {
      const { inbox, coder } = await tripped();
      expect(await inbox.releaseIssue("eng-1")).toEqual({ released: 2 });
      await inbox.sync();
      expect(coder.keys().at(-1)).toEqual(["c", "d"]);
      await expect(inbox.releaseIssue("ENG-9")).rejects.toMatchObject({ code: "usage" });
    });

    test("lets them flow when the hour's count allows", async () => {
      const { inbox, coder, jump } = await tripped();
      await jump(HOUR - MINUTE);
      expect((await inbox.sync()).wakes).toEqual([]);
      await jump(MINUTE);
      await inbox.sync();
      expect(coder.keys().at(-1)).toEqual(["c", "d"]);
    });

    test.for([
      [undefined, 2],
      [0, 0],
    ])("with maxPerIssue %s holds %i of 22", async ([maxPerIssue, held]) => {
      const { open, source } = await newStage(engine);
      const inbox = await open({
        consumers: { coder: { wake: { handler() {}, maxRecords: 1, maxPerIssue } } },
      });
      for (let at = 0; at < 22; at++) source.add(onIssue(`r${at}`, "ENG-1"));
      await inbox.sync();
      expect(await statusOf(inbox, "coder")).toMatchObject({ held, waiting: 0 });
    });
  });
});
