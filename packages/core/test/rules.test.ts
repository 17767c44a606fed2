import { expect, test } from "vitest";
import { type Actor, type EventDraft, type FilterRules, notice, screen } from "../src/index.js";

const ada: Actor = { id: "u1", name: "Ada", handle: "ada.l", email: "ada@example.com", kind: "user" };
const text = { key: "k", summary: "s", content: "c", createdAt: "2026-01-01T00:00:00.000Z" };
const scope = { team: { id: "t1", key: "ENG", name: "Engineering" } };

test.each<[string, FilterRules, Partial<EventDraft>, string | undefined]>([
  ["a bot", {}, { actor: { ...ada, kind: "bot" } }, "include_bots"],
  ["a bot's assignment", {}, { actor: { ...ada, kind: "bot" }, event: "assigned" }, undefined],
  ["an actor both denied and allowed", { denyActors: ["ada.l"], allowActors: ["u1"] }, {}, "deny_actors"],
  ["an actor allowed only by name", { allowActors: ["Ada"] }, {}, "allow_actors"],
  ["a member allowed by e-mail", { allowActors: ["*@example.com"] }, {}, undefined],
  [
    "an outsider with an allowed e-mail",
    { includeBots: true, allowActors: ["*@example.com"] },
    { actor: { ...ada, kind: "external" } },
    "allow_actors",
  ],
  ["a denied team", { denyTeams: ["engin*"] }, {}, "deny_teams"],
  ["no team, with teams allowed", { allowTeams: ["*"] }, { scope: {} }, "allow_teams"],
])("the verdict on %s", (_, rules, fields, rule) => {
  const { records, dropped } = screen(rules, [
    { ...text, event: "commented", actor: ada, scope, data: {}, ...fields },
  ]);
  expect([dropped[0]?.rule, records.length]).toEqual([rule, rule ? 0 : 1]);
});

test("no rule drops a notice", () => {
  const draft = notice({ ...text, data: { notice: "gap" } });
  expect(screen({ denyActors: ["*"], allowTeams: ["OPS"] }, [draft])).toEqual({
    records: [draft],
    dropped: [],
  });
});
