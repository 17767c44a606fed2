import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import type { Conversation, Refusal, Step } from "./model.js";
import { newStage } from "./stage.js";

export const AGENTS = ["claude", "codex"] as const;
export type AgentName = (typeof AGENTS)[number];

/** The config from `init --agent`, and a model that does what each turn is given. */
export async function agentStage(agent: AgentName) {
  let steps: (Step | Refusal)[] = [];
  let refusalOf = (_: Conversation): Refusal | false => false;
  const nextStep = () => (steps[0] && "status" in steps[0] ? steps[0] : steps.shift());
  const stage = await newStage((conversation) => refusalOf(conversation) || nextStep() || { text: "Done." });
  const { simulator, run, write, heard, folder } = stage;
  expect(await run(`init --agent ${agent}`)).toMatchObject({ code: 0 });
  const configure = (wake: object, linear: object = {}, rest: object = {}) =>
    write("config.local.yaml", {
      sync: { linear: { api_url: simulator.url, ...linear } },
      consumers: { coder: { wake: { coalesce: "0s", ...wake } } },
      ...rest,
    });
  configure({});
  await run("sync");
  const issue = simulator.addIssue({ title: "Fix the login" });

  /** What the model does next. */
  const script = (next: (Step | Refusal)[]): void => {
    steps = [...next];
  };

  /** One wake. A refusal is repeated for the rest of it. */
  async function turn(next: (Step | Refusal)[], { body = "Go on.", on = issue } = {}) {
    script(next);
    const before = heard.length;
    simulator.mention({ issue: on, body: `@agent ${body}` });
    const synced = await run("sync --json");
    expect(synced.json.wakes, synced.stderr).toHaveLength(1);
    const count = next.filter((step) => "tool" in step).length;
    const requests = heard.slice(before);
    return {
      wake: synced.json.wakes[0],
      results: requests.at(-1)?.results.slice(-count) ?? [],
      requests,
      /** All that reached the model. */
      sent: requests.map(({ whole }) => JSON.stringify(JSON.parse(whole)[1])).join("\n"),
    };
  }

  const shell = (command: string): Step =>
    agent === "claude"
      ? { tool: "Bash", input: { command } }
      : { tool: "exec_command", input: { cmd: command, yield_time_ms: 30_000 } };

  const writeFile = (path: string, content: string): Step =>
    agent === "claude"
      ? { tool: "Write", input: { file_path: path, content } }
      : shell(`apply_patch <<'END'\n*** Begin Patch\n*** Add File: ${path}\n+${content}\n*** End Patch\nEND`);

  const laneOf = (identifier = "ENG-1", workdir = join(folder, "work")): string =>
    join(workdir, readdirSync(workdir).find((name) => name.startsWith(`${identifier}-`)) ?? "none");

  const refuseIf = (rule: typeof refusalOf): void => {
    refusalOf = rule;
  };

  return { ...stage, issue, refuseIf, configure, script, turn, shell, writeFile, laneOf };
}
