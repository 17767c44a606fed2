import { writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { tempFolder } from "../../../test/support/temp-folder.js";
import { type InboxOptions, resolveSettings, wakeRules } from "../src/index.js";

function load(yaml: string, options: InboxOptions = {}) {
  const config = join(tempFolder(), "config.yaml");
  writeFileSync(config, yaml);
  return resolveSettings({ config, ...options }, async ({ input }) => input);
}

test("a file may write any value as text, as a variable would", async () => {
  const { consumers, file = "" } = await load(`consumers:
    Coder:
      mark_read: "yes"
      match: { teams: "ENG, OPS,", events: Assigned }
      wake: { exec: [sleep, 5, " a "], following: "false", max_records: "7", input: Prompt, cwd: work, env: { My_Flag: true } }`);
  expect(consumers.get("coder")).toMatchObject({
    markRead: true,
    match: { teams: ["ENG", "OPS"], events: ["assigned"] },
    wake: {
      exec: ["sleep", "5", " a "],
      input: "prompt",
      cwd: join(dirname(file), "work"),
      env: { My_Flag: "true" },
      rules: { following: false, maxRecords: 7 },
    },
  });
});

test("a wake with an unset variable keeps its rules, and has nothing to call", async () => {
  const { consumers } = await load(
    "consumers: { a: { wake: { exec: ['${NOT_SET_ANYWHERE}'], timeout: 5s } } }",
  );
  expect(consumers.get("a")).toMatchObject({
    incomplete: true,
    receiver: "command",
    wake: { rules: { timeoutMs: 5000 } },
  });
  expect(consumers.get("a")?.wake?.exec).toBeUndefined();
});

test("overrides go on top of a consumer's own options, and are checked", async () => {
  const settings = await load("consumers: { a: { wake: { mcp: true, max_attempts: 5, timeout: 5s } } }");
  expect(wakeRules(settings, "a")).toMatchObject({ maxAttempts: 1, timeoutMs: 5000 });
  expect(wakeRules(settings, "a", { onUncertain: "retry", timeout: undefined })).toMatchObject({
    maxAttempts: 5,
    timeoutMs: 5000,
  });
  expect(wakeRules(settings, "other")).toMatchObject({ coalesceMs: 1500, maxRecords: 40, graceMs: 4000 });
  expect(() => wakeRules(settings, "a", { timeout: "8d" })).toThrow("timeout: is too long");
});

test("an option wins over the file, and the file over a default", async () => {
  const yaml = "shutdown_grace: 3s\nsync: { message_ttl_days: 2 }\nconsumers: { a: { wake: { mcp: true } } }";
  expect(await load(yaml)).toMatchObject({
    shutdownGraceMs: 3000,
    messageTtlDays: 2,
    consumerCursorTtlDays: 30,
  });
  const settings = await load(yaml, { shutdownGrace: "1s", messageTtlDays: Infinity });
  expect([settings.consumers.get("a")?.wake?.rules.graceMs, settings.messageTtlDays]).toEqual([1000, 36_500]);
});

test("an error spells the user's own keys as they were written", async () => {
  await expect(load("consumers: { a: { wake: { mcp: true, env: { MyName: [x] } } } }")).rejects.toThrow(
    "consumers.a.wake.env.MyName: must be text",
  );
});
