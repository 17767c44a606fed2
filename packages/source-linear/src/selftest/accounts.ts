import { InboxError, type SourceContext } from "@linear-inbox/core";
import * as z from "zod";
import type { Client } from "../client/index.js";
import { oneLine } from "../mapping/index.js";
import { linearTime, readAnswer } from "../polling/queries.js";
import { failed, type Report, TEAMMATE_FIX } from "./report.js";

const ACCOUNT = `query SelftestAccount($team: String!) {
  viewer { id url app }
  teams(filter: { key: { eqIgnoreCase: $team } }, first: 1) {
    nodes { id states(first: 100) { nodes { id type position } } }
  }
  some: teams(first: 20) { nodes { key } }
}`;
const nodes = <T extends z.ZodType>(node: T) => z.object({ nodes: z.array(node) });
const stateSchema = z.object({ id: z.string(), type: z.string(), position: z.number() });
const teamSchema = z.object({ id: z.string(), states: nodes(stateSchema) });
const accountSchema = z.object({
  viewer: z.object({ id: z.string(), url: z.string(), app: z.boolean() }),
  teams: nodes(teamSchema),
  some: nodes(z.object({ key: z.string() })),
});

export interface Account {
  /** `url` is the profile's, which mentions the user when it is in a comment. */
  user: z.infer<typeof accountSchema>["viewer"];
  team: z.infer<typeof teamSchema>;
  /** Linear's clock. */
  now: number;
}

async function readAccount(client: Client, key: string, who: string): Promise<Account> {
  const answer = await client.request(ACCOUNT, { team: key });
  const { viewer, teams, some } = readAnswer(accountSchema, answer);
  const [team] = teams.nodes;
  if (team) return { user: viewer, team, now: linearTime(answer) };
  const keys = some.nodes.map((one) => oneLine(one.key)).join(", ") || "none";
  throw new InboxError("usage", `${who} sees no team with the key "${oneLine(key)}"`, {
    fix: `Give --team the letters that start an issue's identifier, of a team that both accounts can see. This one sees: ${keys}.`,
  });
}

/** The first finding. Without the account, no other check can run. */
export async function checkAccount(
  report: Report,
  client: Client,
  key: string,
  { clock, logger }: SourceContext,
): Promise<Account | undefined> {
  const assumption = "Linear accepts the source's credentials, and gives its clock";
  const startedAt = clock.now();
  try {
    const account = await readAccount(client, key, "the source's account");
    report.add("account", assumption, { delayMs: clock.now() - startedAt });
    return account;
  } catch (error) {
    if (!(error instanceof InboxError) || error.code === "usage") throw error;
    logger.error(`${error.message}${error.fix ? `\n  ${error.fix}` : ""}`);
    report.add(
      "account",
      assumption,
      failed(`the request failed (${error.code})`, "See the error that was logged."),
    );
    return undefined;
  }
}

/** Gives the teammate's id. Throws unless the key is that of another user who sees the same team. */
export async function checkTeammate(client: Client, key: string, agent: Account): Promise<string> {
  const { user, team } = await readAccount(client, key, "the owner of LINEAR_TEST_KEY").catch(
    (error: unknown) => {
      if (!(error instanceof InboxError) || error.code !== "auth") throw error;
      throw new InboxError("auth", `LINEAR_TEST_KEY: ${error.message}`, { fix: TEAMMATE_FIX });
    },
  );
  const refuse = (problem: string): InboxError =>
    new InboxError("usage", `LINEAR_TEST_KEY ${problem}`, { fix: TEAMMATE_FIX });
  if (user.id === agent.user.id)
    throw refuse("belongs to the same user as the source, and Linear tells nobody of their own actions");
  if (team.id !== agent.team.id) throw refuse("belongs to another workspace than the source");
  return user.id;
}
