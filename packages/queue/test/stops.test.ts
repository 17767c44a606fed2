import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { DAY } from "@linear-inbox/core";
import { describe, expect, onTestFinished, test } from "vitest";
import { engines } from "../../../test/support/database.js";
import { draft, feed, gate, keysOf } from "../../../test/support/feed.js";
import { crash, newStage, recorder, statesOf, unreadKeys } from "../../../test/support/wake-stage.js";

const issueOf = (identifier) => ({ id: `id-${identifier}`, identifier });
const minute = (n) => new Date(Date.UTC(2026, 0, 5, 8, n)).toISOString();
const said = (key, at, fields = {}, identifier = "ENG-1") =>
  draft(key, { createdAt: minute(at), scope: { issue: issueOf(identifier) }, ...fields });
const untilAborted = (_, signal) => new Promise((resolve) => signal.addEventListener("abort", resolve));

/** A source that also tells of stops, if it is asked for their kind. */
async function stoppable(engine, wake, consumer = {}) {
  const stage = await newStage(engine);
  const stops = [];
  const marked = [];
  const inner = feed();
  const source = {
    ...inner,
    markRead: async ({ key }) => void marked.push(key),
    async *poll(context) {
      for await (const batch of inner.poll(context))
        yield { ...batch, stops: stops.filter(({ kind }) => context.stops.includes(kind)) };
    },
  };
  const open = () =>
    stage.open({
      sources: [source],
      consumers: { coder: { ...consumer, wake: { per: "issue", coalesce: 0, ...wake } } },
    });
  const stop = (kind, at) =>
    stops.push({ key: `${kind}${at}`, kind, issue: issueOf("ENG-1"), createdAt: minute(at) });
  return { ...stage, open, source, stop, marked, inbox: await open() };
}

describe.each(engines)("on %s", (engine) => {
  test.for(["unassigned", "closed", "comment", "id", "issue"])(
    "a stop by %s from another process ends the receiver and withdraws what waits; newer records flow on",
    async (how) => {
      const coder = recorder(untilAborted);
      const match = { events: ["commented"] };
      const { inbox, open, source, stop, marked } = await stoppable(
        engine,
        { handler: coder.handler, onUncertain: "retry" },
        { markRead: true, match },
      );
      const other = await open();
      source.add(said("job", 1));
      const syncing = inbox.sync();
      await expect.poll(coder.keys).toHaveLength(1);
      coder.answer = () => {};
      source.add(said("older", 2));
      await other.sync({ wake: false });

      if (how === "comment") source.add(said("stop", 3, { asksToStop: true, event: "mentioned" }));
      else if (how === "id") expect(await other.stopWake(coder.wakes[0].id)).toMatchObject({ withdrawn: 1 });
      else if (how === "issue")
        expect(await other.stopWake(" eng-1 ")).toMatchObject({ wakes: [{ state: "stopped" }] });
      else stop(how, 3);
      await other.sync({ wake: false });
      expect((await syncing).wakes).toMatchObject([{ state: "stopped", retrying: false }]);

      source.add(said("newer", 4));
      expect(await inbox.ackWake(coder.wakes[0].id)).toMatchObject({ state: "stopped" });
      await inbox.retryAllWakes();
      await inbox.sync();
      expect(coder.keys()).toEqual([["job"], ["newer"]]);
      expect(coder.wakes[1].lane).toMatchObject({ turn: 2, previous: "stopped" });
      expect(marked).toEqual(["newer"]);
    },
  );

  test("the lane waits for a stopped function that has not ended yet", async () => {
    const ending = gate();
    const coder = recorder(() => ending.opened);
    const { inbox, open, source } = await stoppable(engine, { handler: coder.handler });
    source.add(said("job", 1));
    const syncing = inbox.sync();
    await expect.poll(coder.keys).toHaveLength(1);
    source.add(said("stop", 2, { asksToStop: true }), said("newer", 3));
    expect((await (await open()).sync()).wakes).toEqual([]);
    ending.open();
    expect(statesOf((await syncing).wakes)).toEqual(["stopped", "consumed"]);
    expect(coder.keys()).toEqual([["job"], ["newer"]]);
  });

  test("older and newer go by the source's clock, in whatever order they arrive", async () => {
    const coder = recorder(untilAborted);
    const { inbox, source, stop } = await stoppable(engine, { handler: coder.handler });
    source.add(said("job", 1), said("newer", 5));
    const syncing = inbox.sync();
    await expect.poll(coder.keys).toHaveLength(1);
    coder.answer = () => {};
    stop("closed", 3);
    await inbox.sync({ wake: false });
    await syncing;
    source.add(said("late", 2), said("elsewhere", 2, {}, "ENG-2"));
    await inbox.sync();
    expect(coder.keys()).toEqual([["job", "newer"], ["newer"], ["elsewhere"]]);
  });

  test("an uncertain wake is stopped too, and so is never retried", async () => {
    const { inbox, source, stop } = await stoppable(engine, { handler: crash });
    source.add(said("job", 1));
    const [{ id }] = (await inbox.sync()).wakes;
    await inbox.retryWake(id);
    stop("unassigned", 2);
    expect((await inbox.sync()).wakes).toEqual([]);
    await expect(inbox.retryWake(id)).rejects.toThrow("is stopped");
  });

  test.for(["closed", "unassigned"])("90 days after an issue was %s, its lane starts again", async (kind) => {
    const coder = recorder();
    const { inbox, source, stop, jump } = await stoppable(engine, { handler: coder.handler });
    source.add(said("job", 1));
    await inbox.sync();
    stop(kind, 2);
    await inbox.sync();
    await jump(91 * DAY);
    await inbox.sync();
    source.add(said("much later", 3));
    await inbox.sync();
    expect(coder.wakes[1].lane.turn).toBe(1);
  });

  test("a stop acts only if stop_on has it, and a comment only from the consumer's actors", async () => {
    const coder = recorder();
    const { inbox, source, stop } = await stoppable(
      engine,
      { handler: coder.handler, stopOn: ["comment"] },
      { match: { actors: ["user-1"] } },
    );
    source.add(
      said("job", 1),
      said("stop", 2, { asksToStop: true, actor: { id: "user-2", name: "Other", kind: "user" } }),
    );
    stop("closed", 3);
    await inbox.sync();
    expect(coder.keys()).toEqual([["job"]]);
  });

  test.for([
    ["issue", []],
    ["consumer", [["stale", "stop"]]],
  ])("with per: %s, an obsolete assignment and a stop comment give %j", async ([per, keys]) => {
    const coder = recorder();
    const { inbox, source } = await stoppable(engine, { handler: coder.handler, per });
    source.add(
      said("stale", 1, { event: "assigned", obsolete: "closed" }, "ENG-2"),
      said("stop", 2, { asksToStop: true }),
    );
    await inbox.sync();
    expect(coder.keys()).toEqual(keys);
    expect(await unreadKeys(inbox, "inbox")).toEqual(["stale", "stop"]);
  });

  test("stopping a wake in a lane of many issues withdraws no other issue's records", async () => {
    const coder = recorder(untilAborted);
    const { inbox, source } = await stoppable(engine, {
      handler: coder.handler,
      per: "consumer",
      maxRecords: 1,
    });
    source.add(said("job", 1), said("same", 2), said("other", 3, {}, "ENG-2"));
    const syncing = inbox.sync();
    await expect.poll(coder.keys).toHaveLength(1);
    coder.answer = () => {};
    await inbox.stopWake(coder.wakes[0].id);
    await syncing;
    expect(coder.keys()).toEqual([["job"], ["other"]]);
  });

  test.for([true, false])(
    "a session holds its lane until it is told (%s) or acknowledges",
    async (isTold) => {
      const { inbox, source } = await stoppable(engine, { mcp: true });
      source.add(said("job", 1));
      await inbox.sync();
      const coder = await inbox.consumer("coder");
      const stops = [];
      const ending = gate();
      const wake = await coder.waitForWake({
        onStop: isTold ? (stop) => stops.push(stop) && ending.opened : undefined,
      });
      source.add(said("stop", 2, { asksToStop: true }), said("newer", 3));
      await inbox.sync();
      expect(await coder.waitForWake({ timeout: 0 })).toBeUndefined();
      expect(stops).toMatchObject(
        isTold ? [{ id: wake.id, lane: { issue: "ENG-1" }, reason: "a comment said stop" }] : [],
      );
      if (isTold) ending.open();
      else await inbox.ackWake(wake.id);
      expect(keysOf((await coder.waitForWake()).records)).toEqual(["newer"]);
    },
  );

  test.for(["answered 202", "has not answered"])(
    "an HTTP receiver that %s is sent the stop before the lane's next wake",
    async (how) => {
      const posts = [];
      const server = createServer(async (request, response) => {
        posts.push({ ...(await json(request)), webhookId: request.headers["webhook-id"] });
        if (posts.length > 1 || how === "answered 202")
          response.writeHead([202, 503, 200, 200][posts.length - 1]).end();
      });
      await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
      onTestFinished(() => void server.close());
      const http = { url: `http://127.0.0.1:${server.address().port}`, secret: "whsec_c2VjcmV0" };
      const { inbox, source, asTimePasses } = await stoppable(engine, { http });
      source.add(said("job", 1));
      inbox.start();
      await expect
        .poll(async () => [posts.length, ...statesOf(await inbox.wakes())])
        .toEqual([1, how === "answered 202" ? "delivered" : "offered"]);
      source.add(said("stop", 2, { asksToStop: true }), said("newer", 3));
      await inbox.sync({ wake: false });
      await asTimePasses(() => posts).toHaveLength(4);
      const stop = { type: "stop", id: posts[0].id, webhookId: `${posts[0].id}_stop`, records: [] };
      expect(posts.slice(1)).toMatchObject([stop, stop, { records: [{ key: "newer" }] }]);
    },
  );
});
