import { expect, test } from "vitest";
import { type Actor, applyRules, type EventDraft, type FilterRules, notice } from "../src/index.js";

const member: Actor = {
  id: "u1",
  name: "Tester",
  handle: "tester.1",
  email: "tester@example.com",
  kind: "user",
};
const text = { key: "k", summary: "s", content: "c", createdAt: "2026-01-01T00:00:00.000Z" };
const scope = { team: { id: "t1", key: "ENG", name: "Engineering" } };

test.each<[string, FilterRules, Partial<EventDraft>, string | undefined]>([
  ["a bot", {}, { actor: { ...member, kind: "bot" } }, "include_bots"],
  ["a bot's assignment", {}, { actor: { ...member, kind: "bot" }, event: "assigned" }, undefined],
  ["an actor both denied and allowed", { denyActors: ["tester.1"], allowActors: ["u1"] }, {}, "deny_actors"],
  ["an actor allowed only by name", { allowActors: ["Tester"] }, {}, "allow_actors"],
  ["a member allowed by e-mail", { allowActors: ["*@example.com"] }, {}, undefined],
  [
    "an outsider with an allowed e-mail",
    { includeBots: true, allowActors: ["*@example.com"] },
    { actor: { ...member, kind: "external" } },
    "allow_actors",
  ],
  ["a denied team", { denyTeams: ["engin*"] }, {}, "deny_teams"],
  ["no team, with teams allowed", { allowTeams: ["*"] }, { scope: {} }, "allow_teams"],
])("the verdict on %s", (_, rules, fields, rule) => {
  const { records, dropped } = applyRules(rules, [
    { ...text, event: "commented", actor: member, scope, data: {}, ...fields },
  ]);
  expect([dropped[0]?.rule, records.length]).toEqual([rule, rule ? 0 : 1]);
});

test("no rule drops a notice", () => {
  const draft = notice({ ...text, data: { notice: "gap" } });
  expect(applyRules({ denyActors: ["*"], allowTeams: ["OPS"] }, [draft])).toEqual({
    records: [draft],
    dropped: [],
  });
});
