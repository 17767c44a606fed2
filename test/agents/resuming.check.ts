import { spawnSync } from "node:child_process";
import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { AGENTS, type AgentName, agentStage } from "./agent-stage.js";

/** Holds the lock for as long as any of its processes lives, and only SIGKILL ends them. */
const MIGRATION = `flock lock sh -c 'trap "" TERM INT HUP; touch started; sleep 600' # drop-users`;

/** A daemon whose agent is in the middle of a shell command, in the lane's first or second turn. */
async function atWork(agent: AgentName, turn: number) {
  const stage = await agentStage(agent);
  const { simulator, issue, heard, posted } = stage;
  stage.configure({ shutdown_grace: "0s" }, { schedule: "1s" });
  if (turn === 2) await stage.turn([{ text: "First." }]);
  stage.script([stage.shell(MIGRATION), { text: "Finished." }]);
  const { comment: request } = simulator.mention({ issue, body: "@agent please migrate the table." }).mention;
  const daemon = stage.start("run");
  await expect.poll(() => existsSync(join(stage.folder, "work"))).toBe(true);
  await expect.poll(() => existsSync(join(stage.laneOf(), "started"))).toBe(true);

  const isRunning = () =>
    spawnSync("flock", ["--nonblock", join(stage.laneOf(), "lock"), "true"]).status !== 0;
  expect(isRunning()).toBe(true);
  const before = heard.length;
  const wasRunning: boolean[] = [];
  stage.refuseIf(() => {
    wasRunning.push(isRunning());
    return false;
  });

  /** Ends the daemon once it has answered. Gives what the model was told on resuming. */
  async function expectResumed(last: typeof daemon): Promise<string> {
    await expect.poll(() => posted().length).toBeGreaterThanOrEqual(turn);
    expect(await last.stop()).toMatchObject({ code: 0 });
    expect((await stage.run("sync --force --json")).json.wakes).toEqual([]);
    expect(posted().map(({ body }) => body)).toEqual(["First.", "Finished."].slice(-turn));
    expect(wasRunning).toEqual([false]);
    const { wakes } = (await stage.run("wakes --json")).json;
    expect(wakes).toHaveLength(turn);
    expect(wakes[0]).toMatchObject({ state: "consumed", attempt: 2, turn });
    expect(heard[before]?.whole.includes("drop-users"), "the model sees its old command").toBe(true);
    expect(heard[before]?.answers.includes("First.")).toBe(turn === 2);
    return heard[before]?.said ?? "";
  }
  return { ...stage, daemon, request, expectResumed };
}

describe.for(AGENTS)("%s", (agent) => {
  test.for([
    ["SIGTERM", 1, "a restart"],
    ["SIGKILL", 1, "a crash"],
    ["SIGKILL", 2, "a crash"],
  ] as const)("resumes its conversation after %s in turn %i", async ([signal, turn, cause]) => {
    const { daemon, start, expectResumed } = await atWork(agent, turn);
    await daemon.stop(signal);
    expect(await expectResumed(start("run"))).toContain(`cut short by ${cause}`);
  });

  test("resumes a first turn whose conversation the killed daemon had not yet noted", async () => {
    const { daemon, start, folder, expectResumed } = await atWork(agent, 1);
    await daemon.stop("SIGKILL");
    rmSync(join(folder, "work/.conversations"), { recursive: true, force: true });
    await expectResumed(start("run"));
  });

  test("resumes with a correction that comes in the middle of a shell command", async () => {
    const { daemon, simulator, issue, request, expectResumed } = await atWork(agent, 1);
    simulator.mention({ issue, parent: request, body: "@agent STOP, wrong table! It is users_old." });
    expect(await expectResumed(daemon)).toMatch(/interrupted by a new message.*users_old/s);
  });
});
