import { DAY, HOUR, importReaching, MAX_IMPORT_DAYS, pasteable } from "@linear-inbox/core";
import { ADOPTION_ORIGIN, type DecisionEntry, WEBHOOK_ORIGIN } from "@linear-inbox/store";

/** Drops that no setting undoes. */
export const FINAL_DROPS: Record<string, string> = {
  own_action:
    "The key's owner did this, and one's own actions wake nobody. Give the agent a service account.",
  said_stop: "A comment said stop after this issue was assigned. Mention the agent to start it again.",
  self_test: "This happened on the issue of a self-test, which needs no work.",
  own_reply: "This is the inbox's own reply, which never comes back as a record.",
};

/** The time that the user has to change the config before the command no longer reaches the event. */
const MARGIN_MS = HOUR;

function changeFor({ rule, detail }: Pick<DecisionEntry, "rule" | "detail">): string | undefined {
  const changes: Record<string, string> = {
    not_closed: "add issueStatusChanged to types",
    include_bots: "set include_bots to true",
    deny_actors: `take ${detail} out of deny_actors`,
    deny_teams: `take ${detail} out of deny_teams`,
    allow_actors: `add ${detail} to allow_actors`,
    allow_teams: detail === "no team" ? "remove allow_teams" : `add ${detail} to allow_teams`,
  };
  return changes[rule];
}

function howToGetIt({ source, origin, createdAt, at }: DecisionEntry, now: number): string {
  if (origin === WEBHOOK_ORIGIN) return "This one came only by webhook, so it cannot be fetched again.";
  if (origin === ADOPTION_ORIGIN)
    return `Then ${pasteable(`linear-inbox sync ${source} --assigned`)} stores this one.`;
  const ageMs = now - Date.parse(createdAt ?? at);
  if (ageMs > MAX_IMPORT_DAYS * DAY)
    return `This one is older than the ${MAX_IMPORT_DAYS} days that an import reaches, so it cannot be fetched again.`;
  const { command } = importReaching(source, ageMs + MARGIN_MS);
  return `Then ${pasteable(command)} stores this one, and all else since then that was never stored.`;
}

/** What to change so that such an event is kept, and how to get this one. */
export function dropAdvice(decision: DecisionEntry, now: number): string | undefined {
  const { rule, furtherRules = [], source } = decision;
  if (!changeFor(decision)) return FINAL_DROPS[rule];
  const changes = [decision, ...furtherRules].flatMap((failed) => changeFor(failed) ?? []);
  const why =
    rule === "not_closed" ? "The issue was open when it was polled, or a later change closed it. " : "";
  return `${why}In the settings of ${source}, ${changes.join(", and ")}. ${howToGetIt(decision, now)}`;
}
