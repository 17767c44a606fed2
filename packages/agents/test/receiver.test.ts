// The client is a script that prints events as the real ones do. `npm run check:agents` runs those.
import { chmodSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { tempFolder } from "../../../test/support/temp-folder.js";
import { wakeIn } from "./wake-in.js";

const CLIENT = `#!${process.execPath}
const fs = require("node:fs");
const [plan, starts] = ["plan", "starts"].map((name) => __dirname + "/" + name);
const [{ events = [], stderr = "", code = 0 }, ...rest] = JSON.parse(fs.readFileSync(plan, "utf8"));
fs.writeFileSync(plan, JSON.stringify(rest));
const start = { args: process.argv.slice(2).join(" "), env: process.env, input: fs.readFileSync(0, "utf8") };
fs.appendFileSync(starts, JSON.stringify(start) + "\\n");
for (const event of events) console.log(typeof event === "string" ? event : JSON.stringify(event));
process.stderr.write(stderr);
process.exitCode = code;`;

function newLane(name: "claude" | "codex" = "claude") {
  const folder = tempFolder();
  const [bin, dir] = [join(folder, "bin"), join(folder, "work/lane")];
  for (const path of [bin, dir, join(folder, `.${name}`)]) mkdirSync(path, { recursive: true });
  for (const [program, text] of Object.entries({
    [name]: CLIENT,
    bwrap: "#!/bin/sh\n",
    socat: "#!/bin/sh\n",
  })) {
    writeFileSync(join(bin, program), text);
    chmodSync(join(bin, program), 0o755);
  }
  const log = join(bin, "starts");
  return {
    folder,
    bin,
    starts: () =>
      existsSync(log)
        ? readFileSync(log, "utf8")
            .trim()
            .split("\n")
            .map((line) => JSON.parse(line))
        : [],
    wake(plan: object[], { turn = 1, ...agent } = {}) {
      writeFileSync(join(bin, "plan"), JSON.stringify(plan));
      return wakeIn(dir, { name, inherited: { PATH: bin, HOME: folder }, ...agent }, { turn });
    },
  };
}

const said = (type = "text", session_id = "one") => ({
  type: "assistant",
  session_id,
  message: { content: [{ type }] },
});
const result = (text: string, total_cost_usd = 0) => ({
  type: "result",
  subtype: "success",
  is_error: false,
  result: text,
  total_cost_usd,
  usage: { input_tokens: 1, cache_read_input_tokens: 10, output_tokens: 2 },
});
const answer = (id = "one", cost = 0) => ({ events: [said("text", id), result("Done.", cost)] });
const failed = (error: string, api_error_status: number, ...before: object[]) => ({
  code: 1,
  events: [
    ...before,
    {
      ...said(),
      error,
      api_error_status,
      message: { content: [{ type: "text", text: `${error} for hunter2` }] },
    },
    { ...result(""), is_error: true },
  ],
});
const codexFailed = (message: string) => ({ code: 1, events: [{ type: "turn.failed", error: { message } }] });

test("the answer is the final message, whatever comes before it", async () => {
  const { wake, starts } = newLane();
  const noise = ["not JSON", "null", { type: "new" }, "x".repeat(17 * 2 ** 20), said("tool_use")];
  expect(await wake([{ events: [...noise, result("Done with hunter2.")] }])).toMatchObject({
    state: "consumed",
    reply: expect.stringMatching(/^Done with/),
    output: { stdout: "Done with [secret]." },
  });
  expect(starts()[0].input).toBe("The whole brief");
  expect(existsSync(starts()[0].env.CLAUDE_CODE_TMPDIR)).toBe(false);
});

test("what codex says before a tool call, and its warnings, are no answer", async () => {
  const item = (type: string, text?: string) => ({ type: "item.completed", item: { type, text } });
  const turn = (...items: object[]) =>
    newLane("codex").wake([{ events: [...items, { type: "turn.completed" }] }]);
  expect((await turn(item("agent_message", "I will look."), item("command_execution"))).reply).toBe("");
  expect((await turn(item("agent_message", "Done."), item("error"))).reply).toBe("Done.");
});

test("a lane resumes its conversation, and each turn has only its own cost", async () => {
  const { wake, starts } = newLane();
  await wake([answer("one", 0.1)]);
  const { output } = await wake([answer("one", 0.3)], { turn: 2 });
  expect(output?.usage).toEqual({ inputTokens: 11, outputTokens: 2, costUsd: 0.2 });
  expect(starts().map(({ args }) => /--(resume|continue).*/.exec(args)?.[0])).toEqual([
    undefined,
    "--resume one",
  ]);
});

test("a refused conversation is replaced once, and only by one that the model accepts", async () => {
  const { wake, starts } = newLane();
  const refused = failed("unknown", 400);
  await wake([answer("one")]);
  expect((await wake([refused, refused])).state).toBe("uncertain");
  expect((await wake([refused, answer("two")])).state).toBe("consumed");
  expect((await wake([failed("unknown", 400, said("tool_use", "two"))])).state).toBe("uncertain");
  expect(starts().map(({ args }) => /--resume (\w+)/.exec(args)?.[1] ?? "new")).toEqual([
    "new",
    "one",
    "new",
    "one",
    "new",
    "two",
  ]);
});

test.for([
  ["claude", "a refused sign-in", failed("authentication_failed", 401), "unavailable"],
  ["claude", "no credit", failed("billing_error", 400), "unavailable"],
  ["claude", "an outage after a tool", failed("server_error", 529, said("tool_use")), "uncertain"],
  ["claude", "an unknown argument", { code: 1, stderr: "unknown option" }, "unavailable"],
  ["claude", "an exit with no result", { events: [said()] }, "uncertain"],
  [
    "claude",
    "its spending cap",
    { code: 1, events: [said(), { ...result(""), subtype: "error_max_budget_usd" }] },
    "uncertain",
  ],
  ["codex", "an outage", codexFailed("We’re currently experiencing high demand"), "unavailable"],
  ["codex", "a refused request", codexFailed('{"error": {"message": "bad connection_id"}}'), "uncertain"],
] as const)("%s at %s", async ([name, , plan, state]) => {
  const receipt = await newLane(name).wake([plan]);
  expect(receipt.state).toBe(state);
  expect(JSON.stringify(receipt)).not.toContain("hunter2");
});

test("a spent allowance is waited for until its reset", async () => {
  const reset = new Date(Date.now() + 3 * 86_400_000);
  reset.setHours(15, 4, 0, 0);
  const limit = {
    type: "rate_limit_event",
    rate_limit_info: { status: "rejected", resetsAt: +reset / 1000 },
  };
  const day = `${reset.toLocaleString("en-US", { month: "short" })} ${reset.getDate()}th, ${reset.getFullYear()}`;
  for (const { retryAfterMs } of [
    await newLane().wake([failed("rate_limit", 429, limit)]),
    await newLane("codex").wake([codexFailed(`You’ve hit your usage limit. Try again at ${day} 3:04 PM.`)]),
  ])
    expect(Math.abs(Date.now() + retryAfterMs - +reset)).toBeLessThan(120_000);
});

test.runIf(process.platform === "linux")(
  "with no sandbox at hand, the client starts only if told to go without",
  async () => {
    const { wake, starts, bin } = newLane();
    for (const program of ["bwrap", "socat"]) rmSync(join(bin, program));
    expect(await wake([answer()])).toMatchObject({
      state: "unavailable",
      error: expect.stringContaining("apt install bubblewrap socat"),
    });
    expect(starts()).toEqual([]);
    expect((await wake([answer()], { sandbox: false })).state).toBe("consumed");
  },
);

test("a provider's token is in no argument, and in no error about the file that holds it", async () => {
  const { wake, starts, folder } = newLane("codex");
  const file = join(folder, ".codex/config.toml");
  writeFileSync(
    file,
    '[model_providers.own]\nexperimental_bearer_token = "sesame1"\nhttp_headers = { Key = "sesame2" }',
  );
  await wake([{}]);
  expect(starts()[0].args).not.toContain("sesame");
  expect(Object.values(starts()[0].env)).toEqual(expect.arrayContaining(["sesame1", "sesame2"]));

  writeFileSync(file, 'token = "sesame');
  const receipt = await wake([{}]);
  expect(receipt).toMatchObject({ state: "unavailable", error: expect.stringContaining(file) });
  expect(receipt.error).not.toContain("sesame");
});
