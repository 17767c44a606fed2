import { linear } from "@linear-inbox/host";
import { createSimulator } from "@linear-inbox/simulator";
import { describe, expect, test, vi } from "vitest";
import { engines, newDatabase } from "../../../test/support/database.js";
import { draft, feed } from "../../../test/support/feed.js";
import { newInbox, recordingLogger } from "../../../test/support/inbox.js";
import { newSimulator } from "../../../test/support/simulator.js";

const SECRET = "lin_wh_a-signing-secret";

describe.each(engines)("push on %s", (engine) => {
  async function setUp(options = {}) {
    const simulator = await newSimulator();
    const logger = recordingLogger();
    const source = linear({ apiKey: simulator.apiKey, apiUrl: simulator.url, schedule: "1h", ...options });
    const inbox = await newInbox(await newDatabase(engine, { realTime: true }), {
      sources: [source],
      logger,
    });
    await inbox.sync();
    const events = async () => (await inbox.history()).reverse().map(({ event }) => event);
    return { simulator, inbox, logger, events };
  }

  test("adaptive polling keeps to its share of Linear's complexity quota", async () => {
    const database = await newDatabase(engine);
    const simulator = createSimulator({ now: database.clock.now, quota: { complexity: 200_000 } });
    const source = linear({ apiKey: simulator.apiKey, apiUrl: simulator.url, schedule: "adaptive" });
    const inbox = await newInbox(database, { sources: [source], fetch: simulator.fetch });
    await inbox.sync();
    const before = simulator.requests.length;
    inbox.start();
    await database.advance(3_600_000);
    const spent = simulator.requests.slice(before).reduce((sum, { complexity }) => sum + complexity, 0);
    expect(spent).toBeLessThanOrEqual(50_000);
    expect(spent).toBeGreaterThan(35_000);
  });

  describe("the live socket", () => {
    const liveOf = async (inbox) => (await inbox.status()).sources[0].live;

    test("prompts a poll for an event, and for a reconnection", async () => {
      const { simulator, inbox, events } = await setUp({ live: true });
      inbox.start();
      await expect.poll(() => liveOf(inbox)).toMatchObject({ state: "connected" });
      simulator.assign();
      await expect.poll(events).toEqual(["assigned"]);
      simulator.live.drop();
      simulator.comment();
      await expect.poll(events).toEqual(["assigned", "commented"]);
      await inbox.stop();
      expect(await liveOf(inbox)).toMatchObject({ state: "disconnected" });
    });

    test("when refused is shown by status and doctor, and the schedule goes on", async () => {
      const { simulator, inbox, events } = await setUp({ live: true, schedule: "100ms" });
      simulator.live.fail("refuse-upgrade");
      inbox.start();
      await expect.poll(() => liveOf(inbox)).toMatchObject({ state: "refused" });
      simulator.assign();
      await expect.poll(events).toEqual(["assigned"]);
      expect(await inbox.doctor()).toContainEqual({
        level: "warn",
        message: expect.stringContaining("live socket is refused"),
        fix: expect.stringContaining("adaptive"),
      });
      expect(simulator.live.attempts).toBe(1);
    });
  });

  describe("the webhook", () => {
    async function withWebhook(webhook = {}, options = {}) {
      const scene = await setUp({ webhook: { secret: SECRET, ...webhook }, ...options });
      const handler = scene.inbox.webhookHandler();
      const send = async (delivery) => (await handler(new Request("http://127.0.0.1/hook", delivery))).status;
      return { ...scene, send, sender: scene.simulator.webhook(SECRET) };
    }
    /** A comment that notifies someone else. */
    const unnotified = (simulator, options = {}) =>
      simulator.comment({ to: simulator.addUser(), ...options }).comment;

    test("prompts a poll, though nothing was started, and logs the delivery without its text", async () => {
      const { simulator, inbox, send, sender, events, logger } = await withWebhook();
      expect(await send(sender.comment(simulator.comment({ body: "private words" }).comment))).toBe(200);
      await expect.poll(events).toEqual(["commented"]);
      const decisions = await inbox.decisions();
      expect(decisions).toMatchObject([{ action: "received", rule: "passive", origin: "webhook" }]);
      expect(JSON.stringify([decisions, logger.lines])).not.toMatch(/private words|signing-secret/);
    });

    test("refuses what is forged, stale, broken, too large or not a POST, and stores nothing", async () => {
      const { simulator, inbox, send, sender } = await withWebhook({ comments: "all" });
      const comment = unnotified(simulator);
      const forged = simulator.webhook("another secret").comment(comment);
      simulator.advance(-120_000);
      const stale = sender.comment(comment);
      const endless = new ReadableStream({ pull: (stream) => stream.enqueue(new Uint8Array(65_536)) });
      const deliveries = [
        forged,
        stale,
        sender.sign("{ not json"),
        sender.sign(`"${"x".repeat(1_000_000)}"`),
        { method: "POST", body: endless, duplex: "half" },
        { method: "GET" },
      ];
      const before = simulator.requests.length;
      expect(await Promise.all(deliveries.map(send))).toEqual([401, 401, 400, 413, 413, 405]);
      await inbox.stop();
      expect([await inbox.history(), await inbox.decisions()]).toEqual([[], []]);
      expect(simulator.requests).toHaveLength(before);
    });

    test("stores before its 200, once however often it is sent, and through the filters", async () => {
      const { simulator, inbox, send, sender, events } = await withWebhook(
        { comments: "all" },
        { denyTeams: ["OPS"] },
      );
      const delivery = sender.comment(unnotified(simulator));
      await send(delivery);
      expect(await events()).toEqual(["commented"]);
      await send(delivery);
      const issue = simulator.addIssue({ team: simulator.addTeam({ key: "OPS" }) });
      await send(sender.comment(unnotified(simulator, { issue })));
      expect(await events()).toEqual(["commented"]);
      const received = (await inbox.decisions()).filter(({ action }) => action === "received");
      expect(received.map(({ rule }) => rule)).toEqual(["dropped", "repeat", "stored"]);
    });

    describe.each(["poll", "webhook"])("and a poll, the %s first,", (first) => {
      async function both({ inbox, send }, delivery, notify) {
        if (first === "webhook") await send(delivery);
        const { id } = notify();
        await expect.poll(async () => (await inbox.sync()).runs[0].outcome).toBe("ok");
        // A repeat too.
        await send(delivery);
        await send(delivery);
        const records = await inbox.history();
        expect(records.map(({ data }) => data.notificationIds)).toEqual([[id]]);
        return records[0];
      }

      test("give one record for a comment", async () => {
        const scene = await withWebhook({ comments: "all" });
        const { simulator, sender } = scene;
        const comment = unnotified(simulator);
        const notify = () => simulator.notify({ type: "issueNewComment", comment });
        expect(await both(scene, sender.comment(comment), notify)).toMatchObject({
          key: `comment:${comment.id}`,
        });
      });

      test("give one record for a delegation and its assignment", async () => {
        const scene = await withWebhook();
        const { simulator, sender } = scene;
        const issue = simulator.addIssue();
        const record = await both(scene, sender.delegation({ issue }), () => simulator.assign({ issue }));
        expect(record.key).toMatch(first === "poll" ? /^notification:/ : /^delegation:/);
      });
    });

    test("has its twins sought only among deliveries, so a burst of assignments compares nothing", async () => {
      const join = vi.fn();
      const source = feed("feed", { batchSize: 10, twins: { event: "assigned", join } });
      const scope = { issue: { id: "1", identifier: "ENG-1" } };
      source.add(...Array.from({ length: 30 }, (_, at) => draft(`key ${at}`, { event: "assigned", scope })));
      const inbox = await newInbox(await newDatabase(engine), { sources: [source] });
      expect((await inbox.sync()).runs).toMatchObject([{ stored: 30 }]);
      expect(join).not.toHaveBeenCalled();
    });

    test("asks for a repeat when a lookup fails, and the repeat is stored", async () => {
      const { simulator, send, sender, events } = await withWebhook();
      const delivery = sender.delegation();
      simulator.fail("throttled");
      expect(await send(delivery)).toBe(503);
      expect(await events()).toEqual([]);
      expect(await send(delivery)).toBe(200);
      expect(await events()).toEqual(["assigned"]);
    });

    test("answers 200 to an envelope that it does not consume, and logs it", async () => {
      const { simulator, inbox, send, sender } = await withWebhook();
      const body = { type: "Cycle", action: "update", data: {}, webhookTimestamp: simulator.now() };
      expect(await send(sender.sign(JSON.stringify(body)))).toBe(200);
      expect(await inbox.decisions()).toMatchObject([
        { rule: "passive", detail: expect.stringContaining("Cycle") },
      ]);
    });

    test("listens on its port once started, at its path only, and lets the port go", async () => {
      const { inbox, sender, logger, events } = await withWebhook({ port: 0 });
      inbox.start();
      const address = () => /webhook at (\S+)/.exec(logger.lines.join("\n"))?.[1];
      await expect.poll(address).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/hooks\/linear$/);
      expect((await fetch(`${address()}/other`, sender.delegation())).status).toBe(404);
      expect((await fetch(address(), sender.sign("x".repeat(1_100_000)))).status).toBe(413);
      expect((await fetch(address(), sender.delegation())).status).toBe(200);
      expect(await events()).toEqual(["assigned"]);
      await inbox.stop();
      await expect(fetch(address())).rejects.toThrow();
    });

    test("whose port is taken says so, and polling goes on", async () => {
      const taken = Number(new URL((await newSimulator()).url).port);
      const { simulator, inbox, logger, events } = await withWebhook({ port: taken });
      simulator.assign();
      inbox.start();
      await expect.poll(events).toEqual(["assigned"]);
      await expect.poll(() => logger.lines.join("\n")).toContain(`cannot listen on 127.0.0.1:${taken}`);
    });
  });
});
