import { existsSync, readFileSync } from "node:fs";
import { InboxError, messageOf } from "@linear-inbox/core";
import * as z from "zod";
import { replaceFile } from "../replace-file.js";
import { keptIn } from "./files.js";

const text = z.string();
const objectId = text.regex(/^[0-9a-f]{40}$/);
const flag = z.boolean().optional();
const commitSchema = z.object({ message: text, seconds: z.number() });
const newsSchema = z.object({ link: text.optional(), moveTo: text.optional(), conflict: text.optional() });

const stateSchema = z.object({
  consumer: text,
  /** Without its password. */
  url: text,
  selector: text,
  base: text,
  branch: text,
  issue: z.object({ id: text, identifier: text, title: text, url: text, source: text, seq: z.number() }),
  /** The agent's account. */
  account: z.object({ name: text, email: text }).optional(),
  /** The latest wake's, for `setup` and `publish`. */
  variables: z.record(text, text.optional()),

  /** The folder is checked out, and `setup` has succeeded in it. */
  isReady: flag,
  /** The commit that the folder's files start from. */
  head: objectId,
  /** The base's commit at the latest turn. */
  baseTip: objectId,
  /** A commit of the remote's that is merged into the files, and will be the next commit's second parent. */
  merging: objectId.optional(),
  /** The files in which that left conflicts. */
  conflicts: z.array(text).optional(),
  /** The files are being changed from one tree to another. */
  checkout: z.object({ from: objectId, to: objectId }).optional(),
  /** The untracked paths that `setup` made, and the tracked ones that it changed, with a hash of each. */
  leftBySetup: z.object({ made: z.array(text), changed: z.array(z.tuple([text, text])) }).optional(),
  /** The tree that a stopped or failed turn left, or `true` until that has been read. */
  leftOver: z.union([objectId, z.literal(true)]).optional(),

  /** What a further attempt at the latest wake must not do again, or must still report. */
  wake: z.object({
    id: text,
    finished: z.object({ seq: z.number(), answer: text, commit: commitSchema }).optional(),
    hasPushed: flag,
    news: newsSchema.optional(),
  }),
  toCommit: commitSchema.optional(),
  toPush: flag,
  /** A commit whose push began, and may have arrived. */
  sent: objectId.optional(),
  toPublish: flag,
  /** What the issue has yet to be told, and what it has been. */
  toTell: newsSchema.optional(),
  told: newsSchema.optional(),
  /** Why something is still to do. */
  failure: z.object({ cause: text, count: z.number(), at: z.number() }).optional(),

  /** When the issue was last looked at. */
  checkedAt: z.number(),
  hasEnded: flag,
});

/** All that is known of a lane's repository. It outlasts the folder, so that a reopened issue finds its branch. */
export type State = z.output<typeof stateSchema>;
export type News = z.output<typeof newsSchema>;

export function hasWorkDue({ toCommit, toPush, toPublish, toTell }: State): boolean {
  return Boolean(toCommit || toPush || toPublish || toTell);
}

const fileOf = (workdir: string, name: string): string => keptIn(workdir, "lanes", `${name}.json`);

export function readState(workdir: string, name: string): State | undefined {
  const file = fileOf(workdir, name);
  if (!existsSync(file)) return undefined;
  try {
    return stateSchema.parse(JSON.parse(readFileSync(file, "utf8")));
  } catch (error) {
    const cause = error instanceof z.ZodError ? "it is damaged" : messageOf(error);
    throw new InboxError("storage", `${file} cannot be read: ${cause}`, {
      fix: "Delete it. The next turn sets the lane's files aside, and starts from the remote.",
    });
  }
}

export function writeState(workdir: string, name: string, state: State): void {
  replaceFile(fileOf(workdir, name), JSON.stringify(state), { durable: true });
}
