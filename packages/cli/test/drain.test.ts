import { expect, test } from "vitest";
import { wakeSandbox } from "./wake-sandbox.js";

/** The last writes of a shutdown have one second. Once the file `patient` is there, a busy machine cannot use that up. */
const PATIENT = `const real = setTimeout;
globalThis.setTimeout = (callback, ms, ...rest) =>
  real(callback, ms === 1000 && require("node:fs").existsSync("patient") ? 30_000 : ms, ...rest);`;

/** An agent that answers once the file named after its issue is there, and ignores SIGTERM if it is `deaf`. */
async function atWork(command: string, wake: object, deaf = false) {
  const script = `${deaf ? "trap '' TERM;" : ""} echo >> started; until [ -e "$LINEAR_INBOX_ISSUE" ]; do sleep 0.05; done; echo Done`;
  const rules = { exec: ["sh", "-c", script], per: "issue", coalesce: "0s", feedback: ["reply", "failure"] };
  const sandbox = await wakeSandbox({ coder: { wake: { ...rules, ...wake } } }, { schedule: "1s" });
  const { simulator, start, read, write } = sandbox;
  const issues = [simulator.addIssue(), simulator.addIssue()];
  for (const issue of issues) simulator.assign({ issue });
  const running = start(command, { env: { NODE_OPTIONS: `--require ${write("patient.cjs", PATIENT)}` } });
  await expect.poll(() => read("started")).toBe("\n\n");
  const said = (at: number) =>
    simulator.comments
      .filter(({ user, subject }) => user === simulator.viewer && subject.issue === issues[at])
      .map(({ body }) => body);
  return { ...sandbox, issues, running, said };
}

test("during a long drain, a stop is heard, answers are posted, and no new wake starts", async () => {
  const { simulator, issues, running, said, write, states } = await atWork("run", { shutdown_grace: "1h" });
  running.child.kill("SIGTERM");
  await expect.poll(() => running.stderr).toContain("Waiting for the receiver");
  simulator.advance(10);
  simulator.assign({ issue: simulator.addIssue() });
  simulator.comment({ issue: issues[0], body: "stop" });
  await expect.poll(() => said(0)).toEqual([expect.stringContaining("was stopped")]);
  write("patient", "");
  write(issues[1].identifier, "");
  expect((await running.finished).code).toBe(0);
  expect(said(1)).toEqual(["Done"]);
  expect((await states()).sort()).toEqual(["consumed", "stopped"]);
});

test("a sync that is told to end still posts the answers of its drain", async () => {
  const { issues, running, said, write } = await atWork("sync", { shutdown_grace: "1h" });
  running.child.kill("SIGTERM");
  await expect.poll(() => running.stderr).toContain("Waiting for the receiver");
  write(issues[0].identifier, "");
  await expect.poll(() => said(0)).toEqual(["Done"]);
  write("patient", "");
  write(issues[1].identifier, "");
  await running.finished;
  expect(said(1)).toEqual(["Done"]);
});

test("by default, it has stored its receipts and ended before a container's SIGKILL", async () => {
  const { running, run, said, write } = await atWork("run", {}, true);
  write("patient", "");
  const container = setTimeout(() => running.child.kill("SIGKILL"), 10_000);
  expect(await running.stop()).toMatchObject({ code: 0 });
  clearTimeout(container);
  expect((await run("wakes --json")).json.wakes).toMatchObject(
    Array(2).fill({ state: "uncertain", error: "it was cut short by a shutdown" }),
  );
  expect(said(0)).toEqual([expect.stringContaining("ended early")]);
});
