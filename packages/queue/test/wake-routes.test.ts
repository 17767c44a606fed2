import type { ConsumerConfig } from "@linear-inbox/config";
import { MINUTE } from "@linear-inbox/core";
import type { Store } from "@linear-inbox/store";
import { describe, expect, onTestFinished, test } from "vitest";
import { engines } from "../../../test/support/database.js";
import { draft, keysOf } from "../../../test/support/feed.js";
import { away, crash, inProject, newStage, recorder, unreadKeys } from "../../../test/support/wake-stage.js";
import { consumerOf } from "../../host/src/consumer.js";
import { openHost } from "../../host/src/open.js";

describe.each(engines)("on %s", (engine) => {
  /** One record of the lead's project and one of none, synced once. */
  async function routed(lead: ConsumerConfig, standIn?: ConsumerConfig) {
    const stage = await newStage(engine);
    const main = recorder();
    const inbox = await stage.open({
      consumers: { main: standIn ?? { wake: main.handler }, lead, audit: {} },
      routes: { default: "main", projects: { "billing*": "lead", "id-Tax": "lead" } },
    });
    stage.source.add(inProject("bill", "Billing 2"), "loose");
    await inbox.sync();
    const syncAfter = (ms: number) => stage.jump(ms).then(() => inbox.sync());
    return { ...stage, inbox, main, syncAfter };
  }

  test("a project's records go to its lead, the rest to the default, and all to anyone else", async () => {
    const lead = recorder();
    const { inbox, main, source } = await routed({ wake: lead.handler });
    source.add(inProject("tax", "Tax"), inProject("web", "Web"));
    await inbox.sync();
    expect(lead.keys().flat()).toEqual(["bill", "tax"]);
    expect(main.keys().flat()).toEqual(["loose", "web"]);
    expect(await unreadKeys(inbox, "audit")).toEqual(["bill", "loose", "tax", "web"]);
  });

  test.for<[string, ConsumerConfig]>([
    ["called", { wake: away }],
    ["MCP", { wake: { mcp: true } }],
    ["reading", {}],
  ])("the records of a %s lead that stays away move to the default for good", async ([, lead]) => {
    const { inbox, main, syncAfter } = await routed(lead);
    await syncAfter(9 * MINUTE);
    expect(main.keys()).toEqual([["loose"]]);
    await syncAfter(MINUTE);
    expect(main.keys()).toEqual([["loose"], ["bill"]]);
    expect(main.wakes[1]?.records).toMatchObject([{ route: "main", routedFrom: "lead" }]);
    expect(main.wakes[1]?.prompt).toContain("Project: Billing 2");
    await (await inbox.consumer("lead")).seek("earliest");
    expect(await unreadKeys(inbox, "lead")).toEqual([]);
  });

  test("a mention stays with the reading lead that acknowledged its comment", async () => {
    const { openLinear, jump } = await newStage(engine);
    const { inbox, simulator } = await openLinear({
      consumers: { main: {}, lead: {} },
      routes: { default: "main", projects: { "billing*": "lead" } },
    });
    const issue = simulator.addIssue({ project: simulator.addProject({ name: "Billing" }) });
    simulator.mention({ issue, mentionVisibleAfterMs: 5000 });
    await inbox.sync();
    const lead = await inbox.consumer("lead");
    expect((await lead.read({ ack: true })).records).toMatchObject([{ event: "commented" }]);
    for (const ms of [MINUTE, 10 * MINUTE]) await jump(ms).then(() => inbox.sync());
    expect(await unreadKeys(inbox, "main")).toEqual([]);
    expect((await lead.read()).records).toMatchObject([{ event: "mentioned" }]);
  });

  test("a loop notice stays with the lead that it is about", async () => {
    const lead = recorder(({ records }) => (records[0]?.event === "notice" ? away() : undefined));
    const { inbox, main, source, syncAfter } = await routed({
      wake: { handler: lead.handler, maxPerIssue: 1 },
    });
    const scope = { project: { id: "id-Tax", name: "Tax" }, issue: { id: "id-1", identifier: "ENG-1" } };
    for (const key of ["first", "held"]) {
      source.add(draft(key, { scope }));
      await inbox.sync();
    }
    expect(lead.wakes.at(-1)?.records).toMatchObject([{ data: { notice: "loop" } }]);
    await syncAfter(10 * MINUTE);
    expect(main.keys()).toEqual([["loose"]]);
  });

  test("they move under the scheduler too", async () => {
    const { inbox, main, jump, asTimePasses } = await routed({ wake: away });
    await jump(10 * MINUTE);
    inbox.start();
    await asTimePasses(main.keys).toEqual([["loose"], ["bill"]]);
  });

  test("they move though someone has looked at a called lead's records", async () => {
    const { inbox, main, syncAfter } = await routed({ wake: away });
    expect(await unreadKeys(inbox, "lead")).toEqual(["bill"]);
    await syncAfter(10 * MINUTE);
    expect(main.keys()).toEqual([["loose"], ["bill"]]);
  });

  test("what a reading lead never got to moves, though it read something", async () => {
    const { inbox, main, source, jump, syncAfter } = await routed({});
    source.add(inProject("tax", "Tax"));
    await inbox.sync();
    await jump(MINUTE);
    await (await inbox.consumer("lead")).read({ limit: 1, ack: true });
    await syncAfter(10 * MINUTE);
    expect(main.keys()).toEqual([["loose"], ["tax"]]);
  });

  test.for(["the config", "the database"])(
    "the records of a lead that is taken out of %s move",
    async (place) => {
      const { open, main, jump } = await routed({ wake: away });
      const inbox = await open({ consumers: { main: { wake: main.handler } }, routes: { default: "main" } });
      await (place === "the config" ? jump(10 * MINUTE) : inbox.removeConsumer("lead"));
      await inbox.sync();
      expect(main.keys()).toEqual([["loose"], ["bill"]]);
    },
  );

  test("a lead that is back gets its chance first", async () => {
    const lead = recorder(away);
    const { main, syncAfter } = await routed({ wake: lead.handler });
    lead.answer = () => {};
    expect((await syncAfter(30 * MINUTE)).wakes).toMatchObject([{ consumer: "lead", state: "consumed" }]);
    expect(main.keys()).toEqual([["loose"]]);
  });

  test.for<[string, ConsumerConfig]>([
    ["an uncertain wake", { wake: crash }],
    ["what waits for a paused lead", { wake: { mcp: true, following: false } }],
  ])("%s never moves", async ([, lead]) => {
    const { main, syncAfter } = await routed(lead);
    await syncAfter(30 * MINUTE);
    expect(main.keys()).toEqual([["loose"]]);
  });

  test("what a reading lead has seen stays with it", async () => {
    const { inbox, main, jump, syncAfter } = await routed({});
    await jump(MINUTE);
    expect(await unreadKeys(inbox, "lead")).toEqual(["bill"]);
    await syncAfter(30 * MINUTE);
    expect(main.keys()).toEqual([["loose"]]);
  });

  test("what a reading lead has seen stays with it though the clock went back", async () => {
    const { inbox, main, jump, syncAfter } = await routed({});
    await jump(-MINUTE);
    expect(await unreadKeys(inbox, "lead")).toEqual(["bill"]);
    await syncAfter(30 * MINUTE);
    expect(main.keys()).toEqual([["loose"]]);
  });

  test("a record that falls back during its lead's read goes to only one of them", async () => {
    const { location, clock, source, inbox, main, jump } = await routed({});
    await jump(30 * MINUTE);
    const options = { database: location, clock, sources: [source], consumers: { main: {}, lead: {} } };
    const host = await openHost({
      ...options,
      routes: { default: "main", projects: { "billing*": "lead" } },
    });
    onTestFinished(() => host.store.close());
    const write: Store["write"] = (work) => inbox.sync().then(() => host.store.write(work));
    const { records } = await consumerOf({ ...host, store: { ...host.store, write } }, "lead").read();
    expect(main.keys()).toEqual([["loose"], ["bill"]]);
    expect(records).toEqual([]);
  });

  test("a reading default cannot acknowledge a moved record that it has not seen", async () => {
    const { inbox, syncAfter } = await routed({ wake: away }, {});
    const main = await inbox.consumer("main");
    expect(keysOf((await main.read()).records)).toEqual(["loose"]);
    await syncAfter(10 * MINUTE);
    expect(await main.unread()).toMatchObject({ unread: 2 });
    expect(await main.ack(2)).toMatchObject({ unread: 1 });
    expect(keysOf((await main.read({ ack: true })).records)).toEqual(["bill"]);
    expect(await main.unread()).toMatchObject({ unread: 0 });
  });
});
