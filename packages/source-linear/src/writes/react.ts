import type { EventDraft, SourceContext } from "@linear-inbox/core";
import * as z from "zod";
import { requireTeam, teamSchema } from "../filters.js";
import { type LinearData, TEAM_FIELDS } from "../mapping/index.js";
import type { Settings } from "../options.js";
import { badRequest, withFix } from "../refusals.js";
import { batchOf, byId } from "./batch.js";

const EMOJI = /^[^\s\p{Cc}:]{1,100}$/u;
const EMOJI_FIX = "Give one emoji, such as 👀, or its name in Linear, such as eyes.";
const FIXES = {
  gone: "The comment or issue was deleted, or the key's user can no longer see it. React to another record.",
  refused: `${EMOJI_FIX} Check that the key's user may comment there.`,
};

const TEAM = `team { ${TEAM_FIELDS} }`;
const SELECTIONS = { comment: `reactions { id } issue { ${TEAM} }`, issue: `reactions { id } ${TEAM}` };
const targetSchema = z.object({
  reactions: z.array(z.object({ id: z.string() })),
  team: teamSchema.optional(),
  issue: z.object({ team: teamSchema }).nullish(),
});
const CREATE = {
  name: "reactionCreate",
  selection: "success reaction { id }",
  schema: z.object({ success: z.literal(true), reaction: z.object({ id: z.string() }) }),
};

/** Linear answers a repeat with the existing reaction, so one that the target already had was not created. */
export async function react(
  settings: Settings,
  { key, data }: EventDraft<LinearData>,
  given: string,
  context: SourceContext,
  { ignoresResult }: { ignoresResult?: boolean | undefined } = {},
): Promise<{ created: boolean }> {
  const emoji = given.trim().replace(/^:(.+):$/, "$1");
  if (!EMOJI.test(emoji)) throw badRequest("That is not an emoji", EMOJI_FIX);
  const name = data.comment ? "comment" : "issue";
  const id = data[name]?.id;
  if (!id)
    throw badRequest(`The record ${key} has no comment or issue to react to`, "React to another record.");
  const batch = batchOf(settings, context);
  const { rules } = settings;
  const needsLookUp = !ignoresResult || rules.allowTeams?.length || rules.denyTeams?.length;
  try {
    const field = { name, args: byId(id), selection: SELECTIONS[name], schema: targetSchema };
    const target = needsLookUp ? await batch.lookUp(field) : undefined;
    requireTeam(rules, target?.team ?? target?.issue?.team ?? data.team, `The record ${key}`);
    const input = { emoji, [`${name}Id`]: id };
    const made = await batch.change({ ...CREATE, args: { input: ["ReactionCreateInput!", input] } });
    return { created: !target?.reactions.some((reaction) => reaction.id === made?.reaction.id) };
  } catch (error) {
    throw withFix(error, FIXES);
  }
}
