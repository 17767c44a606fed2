import { expect, test } from "vitest";
import { logging, wakeSandbox } from "./wake-sandbox.js";

test("a comment full of fences, quotes and shell syntax stays text", async () => {
  const asPrompt = { exec: ["sh", "-c", 'cat > prompt.txt; echo "$#" > args'], input: "prompt" };
  const { say, run, read, logged } = await wakeSandbox({
    coder: { wake: logging() },
    model: { wake: asPrompt },
  });
  const body = "```\n````\n\"'; echo no > ran; '\" $(echo no > ran) `echo no > ran` ${HOME} \\n";
  say(body);
  const { json } = await run("sync --json");
  expect(json.wakes).toMatchObject([{ state: "consumed" }, { state: "consumed" }]);
  expect(logged()).toEqual([[body]]);
  expect(read("prompt.txt").split(/^`{5}(?:text)?$/m)).toEqual([
    expect.stringContaining("written by other people"),
    expect.stringContaining(body),
    "\n",
  ]);
  expect([read("args"), read("ran")]).toEqual(["0\n", ""]);
});

test("a command inherits the key only if the config passes it", async () => {
  const { say, run, read, simulator, folder } = await wakeSandbox({
    plain: { wake: { exec: ["sh", "-c", "env > plain.env"] } },
    trusted: { wake: { exec: ["sh", "-c", "env > trusted.env"], env: { KEY: "${LINEAR_API_KEY}" } } },
  });
  say("Hello");
  await run("sync", { env: { ALIAS: `Bearer ${simulator.apiKey}`, COLOUR: "blue" } });
  expect(read("plain.env")).not.toContain(simulator.apiKey);
  expect(read("plain.env").split("\n")).toEqual(
    expect.arrayContaining([
      "COLOUR=blue",
      "LINEAR_INBOX_CONSUMER=plain",
      "LINEAR_INBOX_ATTEMPT=1",
      `LINEAR_INBOX_CONFIG=${folder}/config.yaml`,
      expect.stringMatching(/^LINEAR_INBOX_WAKE_ID=wake_/),
    ]),
  );
  expect(read("trusted.env")).toContain(`KEY=${simulator.apiKey}`);
});

test("an uncertain wake fails no sync, is shown with its fix, and is settled by hand", async () => {
  const { say, run, logged, states } = await wakeSandbox({
    coder: { wake: logging("echo broke >&2; exit 3") },
  });
  say("Hello");
  const synced = await run("sync --quiet");
  expect(synced).toMatchObject({
    code: 0,
    stdout: "",
    stderr: expect.stringContaining("uncertain (exit 3: broke)"),
  });
  const [list, status, doctor] = await Promise.all([
    run("wakes --state uncertain --issue eng-1"),
    run("status"),
    run("doctor"),
  ]);
  const id = /wake_\w+/.exec(list.stdout)?.[0];
  expect(status.stdout).toMatch(new RegExp(`1 uncertain wake\\. Fix: .*wakes retry ${id}`));
  expect(doctor.stdout).toContain("[WARN] Consumer coder: 1 uncertain wake");
  expect(doctor.stdout).toContain(
    "[OK] Linear source: types assigned, mentioned, comments; schedule */5 * * * *; MCP registered as linear\n",
  );

  expect((await run(`wakes retry ${id}`)).stdout).toContain("it will be offered again");
  await run("sync");
  expect(logged()).toEqual([["Hello"], ["Hello"]]);
  await run(`wakes ack ${id}`);
  expect((await run(`wakes show ${id}`)).stdout).toMatch(
    /Attempt 2: uncertain \(exit 3: broke\).*Acknowledged by hand at /s,
  );
  expect(await states()).toEqual(["consumed"]);
  expect(await run("wakes ack wake_0")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("no wake"),
  });
});

test("ack leaves an uncertain wake's records, and names that wake", async () => {
  const { say, run, connect, states } = await wakeSandbox({ coder: { wake: { exec: ["false"] } } });
  say("Hello");
  const [{ id }] = (await run("sync --json")).json.wakes;
  expect((await run("ack 0 --consumer coder --json")).json).not.toHaveProperty("unsettled");
  expect((await run("ack 1 --consumer coder --json")).json.unsettled).toEqual([id]);
  const { call } = await connect();
  expect(await call("ack", { seq: 1, consumer: "coder" })).toMatchObject({ unsettled: [id] });
  expect(await states()).toEqual(["uncertain"]);
});

test("wakes release frees what the loop guard holds", async () => {
  const wake = { exec: ["true"], max_records: 1, max_per_issue: 1 };
  const { say, run } = await wakeSandbox({ coder: { wake } });
  say("One", "Two");
  expect((await run("sync --json")).json.wakes).toMatchObject([{ seqs: [1] }, { seqs: [3] }]);
  expect((await run("wakes release ENG-1")).stdout).toBe("Released 1 record.\n");
  expect((await run("sync --json")).json.wakes).toMatchObject([{ seqs: [2] }]);
});

test("two processes on one database never offer the same wake", async () => {
  const wake = { ...logging(), max_records: 1, max_per_issue: 0 };
  const { say, start, logged } = await wakeSandbox({ coder: { wake } }, { schedule: "1s" });
  const rivals = [start("run"), start("run")];
  await expect.poll(() => rivals.every(({ stdout }) => stdout.includes("polling"))).toBe(true);
  const bodies = Array.from({ length: 30 }, (_, at) => `Comment ${at}`);
  say(...bodies);
  await expect.poll(() => logged().flat()).toContain(bodies.at(-1));
  expect(await Promise.all(rivals.map(({ stop }) => stop()))).toMatchObject([{ code: 0 }, { code: 0 }]);
  expect(logged().flat()).toEqual(bodies);
});

test("SIGTERM ends a command that outlasts the grace, and its wake is uncertain", async () => {
  const wake = { ...logging("sleep 50"), shutdown_grace: "100ms" };
  const { say, start, logged, run } = await wakeSandbox({ coder: { wake } });
  say("Hello");
  const daemon = start("run");
  await expect.poll(logged).toEqual([["Hello"]]);
  expect(await daemon.stop()).toMatchObject({ code: 0 });
  expect((await run("wakes --json")).json.wakes).toMatchObject([
    { state: "uncertain", error: expect.stringContaining("shutdown") },
  ]);
});

test("reply takes its text from the argument or standard input, and comments once", async () => {
  const { say, run, start, simulator } = await wakeSandbox({});
  say("Any news?");
  await run("sync");
  expect((await run(["reply", "1", "On it."])).stdout).toMatch(/^Commented: https:/);
  const piped = start("reply 1 - --json");
  piped.child.stdin?.end("On it.");
  expect((await piped.finished).json).toMatchObject({ seq: 1, created: false });
  expect(simulator.comments.map(({ body }) => body)).toEqual(["Any news?", "On it."]);
});
