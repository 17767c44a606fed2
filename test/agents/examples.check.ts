import { execFileSync } from "node:child_process";
import { cpSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { newLinearMcp } from "../support/linear-mcp.js";
import { root } from "../support/user-project.js";
import type { Step } from "./model.js";
import { newStage } from "./stage.js";

async function linearTasks(acceptsKey: boolean) {
  const steps: Step[] = [
    { tool: "say", input: { issue: "ENG-1", body: "My plan." } },
    { tool: "move", input: { issue: "ENG-1", state: "In Progress" } },
  ];
  const stage = await newStage(({ results }) => (acceptsKey && steps[results.length]) || { text: "Done." });
  const { simulator, folder, run, useSimulator } = stage;
  const issue = simulator.addIssue({ title: "Fix the login" });
  const { comments, entry } = await newLinearMcp(acceptsKey ? simulator.apiKey : "another key", issue);
  cpSync(join(root, "examples/linear-tasks"), folder, { recursive: true });
  useSimulator({ mcp_servers: { linear: entry } });
  await run("sync");
  const assignment = simulator.assign({ issue });
  return { ...stage, issue, comments, assignment, wakes: (await run("sync --json")).json.wakes };
}

test("linear-tasks gives claude Linear's tools and no others", async () => {
  const { wakes, comments, issue, heard } = await linearTasks(true);
  expect(wakes).toMatchObject([{ state: "consumed" }]);
  expect([comments, issue.state.name]).toEqual([["My plan."], "In Progress"]);
  expect(heard[0]?.tools.sort()).toEqual(["mcp__linear__move", "mcp__linear__say"]);
});

test("linear-tasks keeps the work when Linear's server does not start", async () => {
  const { wakes, assignment } = await linearTasks(false);
  expect(wakes).toMatchObject([{ state: "unavailable", error: expect.stringContaining("did not start") }]);
  expect(assignment.readAt).toBeNull();
});

test("worktrees gives each issue a branch, on which claude edits", async () => {
  const stage = await newStage(({ said, results, answers }) =>
    results.length > 0
      ? { text: `Answer ${answers.length + 1}` }
      : { tool: "Write", input: { file_path: "fix.txt", content: /Fix the \w+/.exec(said)?.[0] } },
  );
  const { simulator, folder, env, run, useSimulator, posted } = stage;
  const repository = join(folder, "repository");
  const git = (...args: string[]) =>
    execFileSync("git", ["-C", repository, ...args], { env, encoding: "utf8" });
  stage.write("repository/README.md", "Hello\n");
  git("init", "--quiet", "--initial-branch=main");
  git("add", ".");
  git("-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "--message=Start");
  cpSync(join(root, "examples/worktrees"), folder, { recursive: true });
  env.REPOSITORY = repository;
  useSimulator();
  await run("sync");

  const titles = ["Fix the login", "Fix the billing"];
  const [login] = titles.map((title) => simulator.assign({ issue: simulator.addIssue({ title }) }).issue);
  await run("sync");
  simulator.comment({ issue: login });
  await run("sync");

  expect(posted().map(({ body }) => body)).toEqual(["Answer 1", "Answer 1", "Answer 2"]);
  const lanes = readdirSync(join(folder, "work")).sort();
  expect(lanes.map((lane) => readFileSync(join(folder, "work", lane, "fix.txt"), "utf8"))).toEqual(titles);
  const branches = git("worktree", "list", "--porcelain").match(/(?<=refs\/heads\/).+/g);
  expect(branches).toEqual(["main", ...lanes.map((lane) => `agent/${lane}`)]);
  expect(git("status", "--short")).toBe("");
});
