import { existsSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { MINUTE, SECOND } from "@linear-inbox/core";
import { describe, expect, test } from "vitest";
import { engines } from "../../../test/support/database.js";
import { tempFolder } from "../../../test/support/temp-folder.js";
import { crash, newStage, onIssue, statesOf, statusOf } from "../../../test/support/wake-stage.js";

/** Twenty issues for a command that fails until it is mended. */
async function broken(engine, wake = {}) {
  const stage = await newStage(engine);
  const cwd = tempFolder();
  const exec = wake.handler ? undefined : ["sh", "-c", "test -e mended || { echo allowance spent; exit 1; }"];
  const inbox = await stage.open({ consumers: { coder: { wake: { exec, cwd, per: "issue", ...wake } } } });
  for (let n = 0; n < 20; n++) stage.source.add(onIssue(`r${n}`, `ENG-${n}`));
  const syncAfter = async (ms) => {
    await stage.jump(ms);
    return statesOf((await inbox.sync()).wakes);
  };
  return { inbox, syncAfter, mend: () => writeFileSync(join(cwd, "mended"), "") };
}

describe.each(engines)("on %s", (engine) => {
  test("three failures pause a command; one wake is tried after each wait, and a success ends it", async () => {
    const { syncAfter, mend } = await broken(engine);
    expect(await syncAfter(0)).toEqual(Array(3).fill("uncertain"));
    for (const seconds of [30, 60, 120, 240, 480, 900, 900]) {
      expect(await syncAfter((seconds - 1) * SECOND)).toEqual([]);
      expect(await syncAfter(SECOND)).toEqual(["uncertain"]);
    }
    mend();
    expect(await syncAfter(15 * MINUTE)).toEqual(Array(10).fill("consumed"));
  });

  test("retrying all ends the pause, and offers every uncertain wake again", async () => {
    const { inbox, syncAfter, mend } = await broken(engine);
    await syncAfter(0);
    mend();
    expect(await inbox.retryAllWakes({ consumer: "coder" })).toMatchObject(
      Array(3).fill({ retrying: true, error: "exit 1: allowance spent" }),
    );
    expect(await syncAfter(0)).toEqual(Array(20).fill("consumed"));
  });

  test("failures pause it however long each takes, a timeout too", async () => {
    const stage = await newStage(engine);
    const cwd = tempFolder();
    const exec = [
      "sh",
      "-c",
      "touch $LINEAR_INBOX_ISSUE; while [ -e $LINEAR_INBOX_ISSUE ]; do sleep 0.02; done; exit 1",
    ];
    const wake = { exec, cwd, per: "issue", concurrency: 1, timeout: "20s" };
    const inbox = await stage.open({ consumers: { coder: { wake } } });
    for (let n = 0; n < 9; n++) stage.source.add(onIssue(`r${n}`, `ENG-${n}`));
    const syncing = inbox.sync();
    for (const [n, seconds] of [11, 20, 11].entries()) {
      await expect.poll(() => existsSync(join(cwd, `ENG-${n}`))).toBe(true);
      await stage.advance(seconds * SECOND);
      rmSync(join(cwd, `ENG-${n}`));
    }
    await expect.poll(() => statusOf(inbox, "coder")).toMatchObject({ uncertain: 3, pause: {} });
    expect((await syncing).wakes).toHaveLength(3);
  });

  test.for(["issue", "consumer"])(
    "one issue that keeps failing pauses nothing, with per: %s",
    async (per) => {
      const stage = await newStage(engine);
      const exec = ["sh", "-c", "[ $LINEAR_INBOX_ISSUE != ENG-1 ]"];
      const inbox = await stage.open({ consumers: { coder: { wake: { exec, per } } } });
      const states = [];
      for (const [n, issue] of ["ENG-1", "ENG-1", "ENG-1", "ENG-1", "ENG-2"].entries()) {
        stage.source.add(onIssue(`r${n}`, issue));
        states.push(...statesOf((await inbox.sync()).wakes));
      }
      expect(states).toEqual([...Array(4).fill("uncertain"), "consumed"]);
    },
  );

  test.for([{ pauseAfter: 0 }, { handler: crash }])("%o never pauses", async (wake) => {
    expect(await (await broken(engine, wake)).syncAfter(0)).toHaveLength(20);
  });
});
