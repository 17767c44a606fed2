// Holds the table of the clients' permissions in docs/agents.md to the clients.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import type { Step } from "./model.js";
import { newStage } from "./stage.js";

const STEPS: Record<string, Step[]> = {
  claude: [
    { tool: "Read", input: { file_path: "../outside.txt" } },
    { tool: "Write", input: { file_path: "new.txt", content: "" } },
  ],
  codex: [{ tool: "exec_command", input: { cmd: "cat ../outside.txt; touch new.txt" } }],
};

test.for([
  { line: "claude -p --continue", readsOutside: false, writes: false },
  { line: "claude -p --continue --permission-mode acceptEdits", readsOutside: false, writes: true },
  { line: "codex exec --skip-git-repo-check resume --last -", readsOutside: true, writes: false },
  {
    line: "codex exec --sandbox workspace-write --skip-git-repo-check resume --last -",
    readsOutside: true,
    writes: true,
  },
])("what $line may do", async ({ line, ...expected }) => {
  const [program = "", ...args] = line.split(" ");
  const { write, spawn, folder, heard } = await newStage(
    ({ results }) => STEPS[program]?.[results.length] ?? { text: "Done." },
  );
  write("outside.txt", "Beside the config");
  write("lane/own.txt", "");
  const { child, finished } = spawn(program, args, { cwd: join(folder, "lane") });
  child.stdin?.end("Work.");
  expect(await finished).toMatchObject({ code: 0, stdout: "Done.\n" });
  expect({
    readsOutside: heard.at(-1)?.results[0]?.includes("Beside the config"),
    writes: existsSync(join(folder, "lane/new.txt")),
  }).toEqual(expected);
});
