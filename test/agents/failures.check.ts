import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { wakeIn } from "../../packages/agents/test/wake-in.js";
import { AGENTS, agentStage } from "./agent-stage.js";
import type { Refusal } from "./model.js";
import { newStage } from "./stage.js";

const refusal = (status: number, type: string): Refusal => ({ status, error: { type, message: type } });
const REFUSED = refusal(400, "invalid_request_error");

describe.for(AGENTS)("%s", (agent) => {
  test("answers with its final message, and `wakes show` has what that turn alone spent", async () => {
    const { turn, shell, posted, run } = await agentStage(agent);
    await turn([shell("seq 20000"), { text: "First." }]);
    const { wake } = await turn([{ text: "Second." }]);
    const last = await turn([{ text: "Third." }]);
    expect(posted().map(({ body }) => body)).toEqual(["First.", "Second.", "Third."]);
    const usageOf = async (id: string) =>
      (await run(`wakes show ${id} --json`)).json.attempts[0].output.usage;
    const usage = await usageOf(wake.id);
    expect(usage).toMatchObject({ inputTokens: 1000, outputTokens: 20 });
    expect(await usageOf(last.wake.id)).toEqual(usage);
    const cost = agent === "claude" ? ", about \\$0\\.00[1-9]\\d" : "";
    expect((await run(`wakes show ${wake.id}`)).stdout).toMatch(
      new RegExp(`1000 tokens in, 20 out${cost}\n`),
    );
  });

  test.for([
    ["a refused sign-in", refusal(401, "authentication_error")],
    ["an outage", refusal(503, "api_error")],
  ] as const)("is unavailable at %s, and keeps its conversation", async ([, failure]) => {
    const { turn, posted } = await agentStage(agent);
    await turn([{ text: "First." }]);
    const { wake, requests } = await turn([failure]);
    expect(wake).toMatchObject({ state: "unavailable", error: expect.stringContaining(`${failure.status}`) });
    expect(requests.filter(({ answers }) => answers.length === 0)).toEqual([]);
    expect(posted()).toHaveLength(1);
  });

  test("is uncertain at an outage after a tool has run", async () => {
    const { turn, shell } = await agentStage(agent);
    expect((await turn([shell("touch one"), refusal(503, "api_error")])).wake.state).toBe("uncertain");
  });

  test("names the stated reset of a spent allowance", async () => {
    const reset = Math.floor(Date.now() / 1000) + 2 * 3600;
    const { env, folder, write } = await newStage(() => ({
      status: 429,
      error: { type: "usage_limit_reached", message: "Spent", resets_at: reset },
      headers: {
        "anthropic-ratelimit-unified-status": "rejected",
        "anthropic-ratelimit-unified-representative-claim": "five_hour",
        "anthropic-ratelimit-unified-reset": `${reset}`,
      },
    }));
    // Claude Code reports allowances only for a subscription.
    const inherited = {
      ...env,
      ANTHROPIC_API_KEY: undefined,
      CLAUDE_CODE_OAUTH_TOKEN: "for-the-scripted-model",
    };
    write("work/lane/file", "");
    const receipt = await wakeIn(join(folder, "work/lane"), { name: agent, inherited });
    expect(receipt.state).toBe("unavailable");
    expect(Math.abs((Date.now() + receipt.retryAfterMs) / 1000 - reset)).toBeLessThan(120);
  });

  test("replaces a conversation that the model refuses, or that is gone, by one with the whole brief", async () => {
    const { turn, posted, folder, refuseIf } = await agentStage(agent);
    await turn([{ text: "Unwelcome." }]);
    refuseIf(({ answers }) => answers.includes("Unwelcome.") && REFUSED);
    const { requests } = await turn([{ text: "Anew." }]);
    expect(requests.at(-1)).toMatchObject({
      answers: [],
      said: expect.stringMatching(/teammate.*Fix the login/s),
    });
    expect((await turn([{ text: "Next." }])).requests[0]?.answers).toEqual(["Anew."]);

    const home = join(folder, "home");
    for (const name of readdirSync(home, { recursive: true, encoding: "utf8" }))
      if (name.endsWith(".jsonl")) rmSync(join(home, name));
    await turn([{ text: "Again." }]);
    expect(posted().map(({ body }) => body)).toEqual(["Unwelcome.", "Anew.", "Next.", "Again."]);
  });

  test("fails, and keeps the old conversation, when the model refuses a new one too", async () => {
    const { turn } = await agentStage(agent);
    await turn([{ text: "First." }]);
    expect((await turn([REFUSED])).wake.state).toBe("uncertain");
    expect((await turn([])).requests[0]?.answers).toContain("First.");
  });

  test("goes on with the conversation of a lane that `exec` has served", async () => {
    const { turn, configure, run, simulator } = await agentStage(agent);
    const exec = {
      claude: "claude -p --continue",
      codex: "codex exec --skip-git-repo-check resume --last -",
    }[agent];
    configure({ exec: exec.split(" "), input: "prompt", per: "issue", workdir: "./work" });
    await turn([{ text: "Before." }]);
    await turn([{ text: "Elsewhere." }], { on: simulator.addIssue() });
    expect((await run("doctor")).stdout).toContain(`agent: ${agent}`);
    configure({});
    expect((await turn([])).requests[0]?.answers).toEqual(["Before."]);
  });
});
