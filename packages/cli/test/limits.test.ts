import { createServer } from "node:http";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { newSandbox } from "../../../test/support/command.js";
import { engines, newDatabase } from "../../../test/support/database.js";
import { draft, feed, keysOf } from "../../../test/support/feed.js";
import { newInbox } from "../../../test/support/inbox.js";
import { newSimulator } from "../../../test/support/simulator.js";
import { bodiesOf, newInstallation } from "./harness.js";

const capped = { env: { NODE_OPTIONS: "--max-old-space-size=128" } };
const times = (count: number, text: (at: number) => string): string[] =>
  Array.from({ length: count }, (_, at) => text(at));
const laughs = (first: string, wrap = (list: string) => list): string =>
  [
    `k0: &k0 ${first}`,
    ...times(15, (at) => `k${at + 1}: &k${at + 1} ${wrap(`[${times(9, () => `*k${at}`)}]`)}`),
  ].join("\n");

describe("with 128 MB of heap", () => {
  test.for([
    ["50 MB", () => "#".repeat(50_000_000), "the limit is 250000"],
    ["200,000 levels", () => "[".repeat(200_000), "nested"],
    ["100,000 items", () => `a: [${times(100_000, () => "1")}]`, "too many values"],
    ["100,000 mistakes", () => `a: [${",".repeat(100_000)}]`, "line 1"],
    ["aliases of an empty list", () => laughs("[]"), "aliases"],
    ["aliases that merge", () => laughs("{}", (list) => `{<<: ${list}}`), "aliases"],
    [
      "aliases of a long text",
      () => `a: &a ${"x".repeat(200_000)}\nb: [${times(5000, () => "*a")}]`,
      "aliases",
    ],
  ] as const)("a config of %s is refused", async ([, text, problem]) => {
    const { run, write } = newSandbox();
    write("config.yaml", text());
    const { code, stderr } = await run("status", capped);
    expect({ code, stderr }).toEqual({ code: 2, stderr: expect.stringContaining(problem) });
  });

  test("200 accounts can share one anchor", async () => {
    const { run, write } = newSandbox();
    const accounts = times(199, (at) => `  linear:a${at}: {<<: *all}`);
    write(
      "config.yaml",
      ["sync:", "  linear: &all {enabled: false, types: [assigned]}", ...accounts].join("\n"),
    );
    expect((await run("status --json", capped)).json.sources).toHaveLength(200);
  });

  test("a key file of 300 MB is refused", async () => {
    const { run, configure, spawn } = newSandbox();
    configure(await newSimulator(), { api_key_file: "key" });
    await spawn("dd", ["if=/dev/null", "of=key", "bs=1000000", "seek=300"]).finished;
    const { json } = await run("sync --json", capped);
    expect(json.runs[0].error).toMatchObject({ code: "auth", message: expect.stringContaining("16384") });
  });

  test("an answer that never ends fails the run", async () => {
    const chunk = Buffer.alloc(1_000_000, " ");
    const endless = createServer((_, response) => {
      response.on("drain", () => response.write(chunk)).write(chunk);
    });
    await new Promise((resolve) => endless.listen(0, "127.0.0.1", resolve));
    onTestFinished(() => endless.close().closeAllConnections());
    const { run, configure } = newSandbox();
    configure(await newSimulator(), { api_url: `http://127.0.0.1:${endless.address().port}` });
    const { code, json } = await run("sync --json", capped);
    expect(code).toBe(1);
    expect(json.runs[0].error).toMatchObject({ code: "api", message: expect.stringContaining("32 MB") });
  });

  test("comments past the record's and the answer's limit arrive without their text, and block nothing", async () => {
    const simulator = await newSimulator({ cutOffBytes: false });
    const { run, configure } = newSandbox();
    configure(simulator);
    for (const body of ["before", "x".repeat(9_000_000), "x".repeat(34_000_000), "after"]) {
      simulator.advance(1);
      simulator.comment({ body });
    }
    expect((await run("sync --since 1d --json", capped)).json.runs).toMatchObject([{ stored: 4 }]);
    const { records } = (await run("read --json", capped)).json;
    expect(bodiesOf(records)).toEqual(["before", undefined, undefined, "after"]);
    expect(records[1].data.textsOmitted).toBe(true);
  });

  test("a receiver and a condenser may print 140 MB, of which little is kept", async () => {
    const flood = "yes 'far too much' | head -c 140000000";
    const { run, simulator, inbox } = await newInstallation(
      { condense: { exec: ["sh", "-c", flood], min_length: 1 } },
      { consumers: { agent: { wake: { exec: ["sh", "-c", `${flood} >&2; exit 3`] } } } },
    );
    simulator.comment({ body: "Still here" });
    const [wake] = (await run("sync --json", capped)).json.wakes;
    expect(wake).toMatchObject({ state: "uncertain", error: expect.stringMatching(/^exit 3: .{400,510}$/s) });
    expect((await inbox.history())[0].content).toContain("Still here");
  });

  test.for(engines)("132 MB of records are read, browsed, woken for and copied, on %s", async (engine) => {
    const database = await newDatabase(engine, { realTime: true });
    const source = feed("feed", { batchSize: 5 });
    const keys = times(33, (at) => `k${at}`);
    const data = "x".repeat(4_000_000);
    source.add(...keys.map((key) => draft(key, { data })), "small");
    const inbox = await newInbox(database, { sources: [source], consumers: { agent: {} } });
    await inbox.sync();

    const { run, configure, folder } = newSandbox();
    const consumers = { agent: { wake: { exec: ["true"], input: "prompt" } } };
    configure(await newSimulator(), {}, { database: database.location, consumers });
    const { json: page } = await run("read --limit 1000 --ack --json", capped);
    expect({ keys: keysOf(page.records), unread: page.unread }).toEqual({
      keys: keys.slice(0, 4),
      unread: 30,
    });
    expect(keysOf((await run("history --limit 1000 --json", capped)).json.records)).toEqual([
      "small",
      ...keys.slice(-4).reverse(),
    ]);
    const { wakes } = (await run("sync --json", capped)).json;
    expect(wakes.flatMap(({ state, seqs }) => (state === "consumed" ? seqs : []))).toHaveLength(34);
    const copied = await run(["copy", "--json", "--to", join(folder, "copy.db")], capped);
    expect(copied.json.records).toBe(34);
  });
});
