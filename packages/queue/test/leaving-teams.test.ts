import { expect, test } from "vitest";
import { newStage, recorder, statesOf } from "../../../test/support/wake-stage.js";

const untilAborted = (_, signal) => new Promise((resolve) => signal.addEventListener("abort", resolve));

test.for([
  [{ allowTeams: ["ENG"] }, "stopped"],
  [{ denyTeams: ["HR"] }, "stopped"],
  [{ denyTeams: ["OPS"] }, "offered"],
])("work on an issue that moves to HR, under the filter %j, is %s", async ([filter, state]) => {
  const { handler, wakes } = recorder(untilAborted);
  const consumers = { coder: { wake: { handler, per: "issue", coalesce: 0 } } };
  const { inbox, simulator } = await (await newStage("sqlite")).openLinear({ consumers }, filter);
  const { issue } = simulator.assign();
  void inbox.sync();
  await expect.poll(() => wakes).toHaveLength(1);
  simulator.moveIssue(issue, simulator.addTeam({ key: "HR" }));
  await inbox.sync({ wake: false });
  expect(statesOf(await inbox.wakes())).toEqual([state]);
});
