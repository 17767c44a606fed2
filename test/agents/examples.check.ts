import { cpSync } from "node:fs";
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
