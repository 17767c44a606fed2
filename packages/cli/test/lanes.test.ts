import { chmodSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { laneSandbox } from "./wake-sandbox.js";

function isAlive(pid: string): boolean {
  try {
    return process.kill(Number(pid), 0);
  } catch {
    return false;
  }
}

test("a relative program starts in its issue's folder, with the lane's variables", async () => {
  const { sayOn, run, write, read, folder } = await laneSandbox({ exec: ["./work.sh"], workdir: "work" });
  const names = ["ISSUE", "SEQ", "TURN", "SESSION"].map((name) => `$LINEAR_INBOX_${name}`);
  chmodSync(write("work.sh", `#!/bin/sh\necho ${names.join(" ")} >> turns\n`), 0o755);
  const [a, b] = [sayOn("a"), sayOn("b")];
  await run("sync");
  sayOn("a");
  await run("sync");

  const turnsOf = (issue: string): string[][] => {
    const dir = readdirSync(join(folder, "work")).find((name) => name.startsWith(`${issue}-`));
    return read(`work/${dir}/turns`)
      .trim()
      .split("\n")
      .map((line) => line.split(" "));
  };
  const session = turnsOf(a)[0][3];
  expect(turnsOf(a)).toEqual([
    [a, "1", "1", session],
    [a, "3", "2", session],
  ]);
  expect(turnsOf(b)).toEqual([[b, "2", "1", expect.stringMatching(/^[\da-f-]{36}$/)]]);
  expect(turnsOf(b)[0][3]).not.toBe(session);
});

test("wakes stop ends a command that ignores SIGTERM, and its child, in another process", async () => {
  const script = 'trap "" TERM; sleep 100 & echo $$ $! > "$LINEAR_INBOX_ISSUE"; wait';
  const { sayOn, run, start, read } = await laneSandbox({ exec: ["sh", "-c", script] });
  const [a, b, c] = [sayOn("a"), sayOn("b"), sayOn("c")];
  const daemon = start("run");
  await expect.poll(() => [a, b, c].map(read).join("")).toMatch(/^(\d+ \d+\n){3}$/);
  const alive = (issue: string) => read(issue).trim().split(" ").map(isAlive);
  expect((await run("status")).stdout).toMatch(new RegExp(`running: wake_\\w+ on ${b}, turn 1, offered`));

  expect((await run(`wakes stop ${a} --consumer coder`)).stdout).toContain("Stopped 1 wake");
  await expect.poll(() => alive(a), { timeout: 20_000 }).toEqual([false, false]);
  expect(alive(b)).toEqual([true, true]);
  await expect.poll(() => daemon.stdout).toContain(`on ${a} is stopped`);
  expect(daemon.stderr).not.toContain("stopped");
  expect((await run("wakes --state stopped")).stdout).toMatch(new RegExp(`coder +${a} +stopped`));

  daemon.child.kill("SIGTERM");
  await expect
    .poll(() => daemon.stderr)
    .toMatch(new RegExp(`finish wake_\\w+ \\(${b}\\), wake_\\w+ \\(${c}\\)\\.`));
  await daemon.stop("SIGQUIT");
});

test("a pause is shown with its cause, each attempt with its output, and retry --all ends it", async () => {
  const leak = 'printf "%.6s\\033[31m%s\\033[0m\\a\\n" "$KEY" "${KEY#??????}"';
  const { sayOn, run, write, simulator } = await laneSandbox({
    exec: ["sh", "agent.sh"],
    env: { KEY: "${LINEAR_API_KEY}" },
    concurrency: 1,
    pause_after: 1,
  });
  write("agent.sh", `${leak}; echo allowance spent >&2; exit 1`);
  sayOn("a", "Please fix it");
  sayOn("c");
  const b = sayOn("b");
  const [{ id }] = (await run("sync --json")).json.wakes;
  const FIX = "wakes retry --all --consumer coder";
  const { stdout } = await run("status");
  expect(stdout).toContain(`1 lane waits during the pause: ${b}`);
  for (const text of [stdout, (await run("doctor")).stdout, (await run(`trace ${b}`)).stdout])
    expect(text).toMatch(new RegExp(`paused.*allowance spent.*next try.*${FIX}`, "s"));

  write("agent.sh", "echo mended");
  for (const bad of ["", ` ${id} --all`]) expect(await run(`wakes retry${bad}`)).toMatchObject({ code: 2 });
  expect((await run(`${FIX} --json`)).json.wakes).toMatchObject([{ id, retrying: true }, { retrying: true }]);
  expect((await run("sync --json")).json.wakes).toMatchObject(Array(3).fill({ state: "consumed" }));

  const { attempts } = (await run(`wakes show ${id} --json`)).json;
  expect(attempts).toMatchObject([
    { attempt: 1, state: "uncertain", output: { stderr: "allowance spent\n" } },
    { attempt: 2, state: "consumed", output: { stdout: "mended\n" } },
  ]);
  expect(attempts[0].output.stdout).toMatch(/^[ -~]+\n$/);
  expect(attempts[0].output.stdout).not.toContain(simulator.apiKey.slice(6));
  expect((await run(`wakes show ${id}`)).stdout).toMatch(
    /Please fix it.*Attempt 1: uncertain.*Standard error:\n {4}allowance spent.*Attempt 2: consumed/s,
  );
});
