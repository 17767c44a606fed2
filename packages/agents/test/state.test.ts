import { cpSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { readState } from "../src/repository/state.js";

// Never edit the fixture: users have such files.
const FROZEN = new URL("../../../test/fixtures/lane-v1.json", import.meta.url);

test("a lane's state file with every field is read whole", () => {
  const workdir = mkdtempSync(join(tmpdir(), "lanes-"));
  onTestFinished(() => rmSync(workdir, { recursive: true }));
  cpSync(FROZEN, join(workdir, ".repositories/lanes/ENG-1-0a1b2c3d.json"));
  expect(readState(workdir, "ENG-1-0a1b2c3d")).toEqual(JSON.parse(readFileSync(FROZEN, "utf8")));
});
