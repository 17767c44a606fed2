import { DAY, HOUR, isoTime, MINUTE } from "@linear-inbox/core";
import { describe, expect, test } from "vitest";
import { engines } from "../../../test/support/database.js";
import { draft, feed, keysOf } from "../../../test/support/feed.js";
import { newStage, onIssue, unreadKeys } from "../../../test/support/wake-stage.js";

describe.each(engines)("on %s", (engine) => {
  /** Events of 3 days, 5 hours and 1 hour ago, each stored at once. Then one of 2 days ago is imported. */
  async function log() {
    const stage = await newStage(engine);
    const inbox = await stage.open();
    const store = (key: string, ageMs = 0) => {
      stage.source.add(draft(key, { createdAt: isoTime(stage.clock.now() - ageMs) }));
      return inbox.sync();
    };
    for (const [key, wait] of [
      ["old", 3 * DAY - 5 * HOUR],
      ["morning", 4 * HOUR],
      ["noon", HOUR],
    ] as const) {
      await store(key);
      await stage.jump(wait);
    }
    await store("imported", 2 * DAY);
    return { ...stage, inbox, consumer: await inbox.consumer() };
  }

  test("history since a time goes by when each event happened, in any form of the time", async () => {
    const { inbox, clock } = await log();
    const morning = clock.now() - 5 * HOUR;
    const withOffset = isoTime(morning + 2 * HOUR).replace("Z", "+02:00");
    for (const since of ["5h", " 5 Hours ago", 5 * HOUR, new Date(morning), isoTime(morning), withOffset])
      expect(keysOf(await inbox.history({ since })), String(since)).toEqual(["noon", "morning"]);
    expect(keysOf(await inbox.history({ since: "299m" }))).toEqual(["noon"]);
    expect(keysOf(await inbox.history({ since: "3d", before: 4, limit: 2 }))).toEqual(["noon", "morning"]);
    expect(await inbox.history({ since: "1m" })).toEqual([]);
    for (const since of ["5", "soon", "2026-02-30", "1/2/2026", "-1h", new Date(Number.NaN)])
      await expect(inbox.history({ since }), String(since)).rejects.toThrow("is not a duration or a time");
  });

  test("a seek to a time skips no event since then, and refuses the future", async () => {
    const { inbox, consumer, clock } = await log();
    await consumer.seek({ since: "2h" });
    expect(await unreadKeys(inbox, "inbox")).toEqual(["noon", "imported"]);
    expect(await consumer.seek({ since: "1m" })).toMatchObject({ unread: 0 });
    expect(await consumer.seek({ since: "30d" })).toMatchObject({ unread: 4 });
    const since = new Date(clock.now() + DAY);
    for (const refused of [() => consumer.seek({ since }), () => inbox.sync({ since })])
      await expect(refused()).rejects.toThrow("is in the future");
    expect(await consumer.unread()).toMatchObject({ unread: 4 });
  });

  test("both find an event among many older ones, though its source's clock is ahead", async () => {
    const { open, source, clock, jump } = await newStage(engine);
    const inbox = await open();
    const old = (name: string) =>
      Array.from({ length: 510 }, (_, at) =>
        draft(`${name}${at}`, { createdAt: isoTime(clock.now() - DAY) }),
      );
    source.add(...old("a"), draft("new", { createdAt: isoTime(clock.now() + 10 * MINUTE) }), ...old("b"));
    await inbox.sync();
    await jump(11 * MINUTE);
    expect(keysOf(await inbox.history({ since: "2m" }))).toEqual(["new"]);
    expect(await (await inbox.consumer()).seek({ since: "2m" })).toMatchObject({ unread: 511 });
  });

  test("history of an issue has its records under both identifiers, and no other issue's", async () => {
    const { inbox, simulator } = await (await newStage(engine)).openLinear();
    const issue = simulator.addIssue();
    simulator.comment({ issue });
    await inbox.sync();
    simulator.moveIssue(issue, simulator.addTeam({ key: "OPS" }));
    const seqsOf = async (name: string) => (await inbox.history({ issue: name })).map(({ seq }) => seq);
    expect(await seqsOf("OPS-1")).toEqual([1]);
    simulator.comment({ issue });
    await inbox.sync();
    simulator.comment({ issue: simulator.addIssue() });
    await inbox.sync();
    for (const name of [" eng-1 ", "OPS-1", issue.url]) expect(await seqsOf(name)).toEqual([2, 1]);
    expect(await seqsOf("ENG-99")).toEqual([]);
  });

  test("an issue stands for its latest event, and a link to a comment for that comment", async () => {
    const { openLinear, jump, clock } = await newStage(engine);
    const { inbox, simulator } = await openLinear();
    const issue = simulator.addIssue();
    const older = simulator.comment({ issue, createdAt: clock.now() - DAY }).comment;
    await jump(MINUTE);
    const latest = simulator.comment({ issue }).comment;
    await inbox.sync();
    await inbox.sync({ since: "2d" });

    expect(await inbox.reply("eng-1", "Hello")).toMatchObject({ seq: 1, created: true });
    expect(await inbox.reply(1, "Hello")).toMatchObject({ created: false });
    expect(await inbox.reply(older.url, "Late")).toMatchObject({ seq: 2, created: true });
    expect([...simulator.comments].slice(-2).map(({ body, parentId }) => [body, parentId])).toEqual([
      ["Hello", latest.id],
      ["Late", older.id],
    ]);
    await expect(inbox.reply(`${issue.url}#comment-00000000`, "Lost")).rejects.toThrow("linked comment");
    await expect(inbox.move("ENG-99", "Done")).rejects.toThrow("no record of issue ENG-99");
  });

  test("an issue that two sources have is listed for both, and written to only with its source", async () => {
    const reacted: string[] = [];
    const sources = ["one", "two"].map((name) =>
      feed(name, { react: async () => ({ created: reacted.push(name) > 0 }) }),
    );
    const inbox = await (await newStage(engine)).open({ sources });
    for (const source of sources) source.add(onIssue(source.name, "ENG-1"));
    await inbox.sync();
    expect(keysOf(await inbox.history({ issue: "ENG-1" })).sort()).toEqual(["one", "two"]);
    expect(keysOf(await inbox.history({ issue: "ENG-1", source: "two" }))).toEqual(["two"]);
    await expect(inbox.react("ENG-1", "eyes")).rejects.toMatchObject({
      fix: expect.stringContaining("one, two"),
    });
    await inbox.react("ENG-1", "eyes", { source: "two" });
    expect(reacted).toEqual(["two"]);
  });
});
