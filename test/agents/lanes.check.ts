import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { newStage } from "./stage.js";

test.for(["claude", "codex"])("%s, as init sets it up, has a conversation for each issue", async (agent) => {
  // Each answer shows which issues its conversation knows of, and how far it has come.
  const { simulator, run, useSimulator, posted, heard, folder } = await newStage(({ said, answers }) => ({
    text: `Answer ${answers.length + 1} on ${[...new Set(said.match(/\b(Safari|invoices)\b/g))].join(" and ")}`,
  }));
  expect(await run(`init --agent ${agent}`)).toMatchObject({ code: 0 });
  useSimulator();
  await run("sync");
  const states = async () => (await run("sync --json")).json.wakes.map(({ state, error }) => error ?? state);

  const login = simulator.addIssue({ title: "Fix the login", description: "It fails in Safari." });
  const billing = simulator.addIssue({ title: "Fix the billing", description: "The invoices are late." });
  simulator.assign({ issue: login });
  expect(await states()).toEqual(["consumed"]);
  simulator.assign({ issue: billing });
  expect(await states()).toEqual(["consumed"]);
  // The newest conversation on this machine is now the other issue's.
  const { comment } = simulator.comment({ issue: login, body: "Add a test too." });
  expect(await states()).toEqual(["consumed"]);
  expect(await states()).toEqual([]);

  expect(posted()).toMatchObject([
    { body: "Answer 1 on Safari", subject: { issue: { id: login.id } } },
    { body: "Answer 1 on invoices", subject: { issue: { id: billing.id } } },
    { body: "Answer 2 on Safari", parentId: comment.id },
  ]);
  expect([login.state.type, billing.state.type]).toEqual(["started", "started"]);
  expect(heard[0]?.said).toContain(readFileSync(join(folder, "agent.md"), "utf8").trim());
  expect(heard.at(-1)?.said).toContain("Add a test too.");
});
