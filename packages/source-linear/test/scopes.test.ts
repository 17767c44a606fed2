import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { Harness, simulate } from "./harness.js";

const SCOPED = [
  ["initiativeMention", "initiative:read", "An initiative"],
  ["customerNeedCreated", "customer:read", "A customer"],
];

/** An app whose token was got elsewhere, with `read` alone. */
async function withOwnToken(types: string[]): Promise<Harness> {
  const sim = simulate({ apiKey: "a".repeat(64) });
  sim.viewer.app = true;
  sim.setScopes(sim.apiKey, ["read"]);
  const inbox = new Harness(sim, { types });
  await inbox.poll();
  return inbox;
}

async function faultsOf(inbox: Harness) {
  return (await inbox.source.check?.(inbox.context()))?.filter(({ level }) => level !== "ok");
}

test("an app needs only `read` for types without initiatives and customers", async () => {
  const types = [
    "issueAssignedToYou",
    "projectMention",
    "documentMention",
    "usageAlert",
    "pullRequestApproved",
  ];
  const inbox = await withOwnToken(types);
  for (const type of types) inbox.sim.notify({ type });
  expect((await inbox.poll()).records).toHaveLength(types.length);
  await inbox.source.explain?.({ issue: "ENG-1" }, inbox.context());
  expect(await faultsOf(inbox)).toEqual([]);
});

test.each(SCOPED)("for %s, the poll and doctor name the missing %s", async (type, scope) => {
  const inbox = await withOwnToken([type]);
  inbox.sim.notify({ type });
  expect((await inbox.attempt()).error).toMatchObject({
    code: "auth",
    message: expect.stringContaining(scope),
  });
  expect(await faultsOf(inbox)).toMatchObject([{ level: "error", fix: expect.stringContaining(scope) }]);
});

test.each(SCOPED)("for %s, oauth asks for %s", async (type, _, title) => {
  const sim = simulate();
  const tokenDir = mkdtempSync(join(tmpdir(), "tokens-"));
  onTestFinished(() => rmSync(tokenDir, { recursive: true }));
  const { clientId, clientSecret } = sim.oauth.addApp(sim.viewer);
  const inbox = new Harness(sim, {
    apiKey: undefined,
    oauth: { clientId, clientSecret, tokenDir },
    types: [type],
  });
  await inbox.poll();
  sim.notify({ type });
  expect((await inbox.latest()).summary).toContain(title);
  expect(await faultsOf(inbox)).toEqual([]);
});

test("doctor warns an app that has agent sessions on", async () => {
  const inbox = await withOwnToken(["assigned"]);
  inbox.sim.viewer.supportsAgentSessions = true;
  expect(await faultsOf(inbox)).toMatchObject([
    { level: "warn", fix: expect.stringContaining("Agent session") },
  ]);
});

test.each([400, 403, 500])("HTTP %i for a pull request's fields costs only its title", async (status) => {
  const sim = simulate();
  const refusing: typeof fetch = async (input, init) =>
    String(init?.body).includes("PullRequest") ? new Response("{}", { status }) : sim.fetch(input, init);
  const types = ["pullRequestApproved", "usageAlert"];
  const inbox = new Harness(sim, { types }, refusing);
  await inbox.poll();
  for (const type of types) sim.notify({ type });
  await inbox.poll();
  expect(inbox.events.map(({ data }) => data.subject)).toEqual([
    { kind: "Pull request" },
    { kind: "Usage alert", title: "aThreshold" },
  ]);
});
