import { option, refusal } from "@linear-inbox/core";
import * as z from "zod";

const { command, filledText, list, section, textThat } = option;

const MAX_ENTRIES = 100;
const MAX_LENGTH = 2000;

/** git would take a word that begins with a dash for one of its options. */
const isGitWord = (value: string): boolean => value.length <= MAX_LENGTH && /^(?!-)\P{Cc}+$/u.test(value);

const url = textThat(
  isGitWord,
  "is not a repository's URL or path",
  'Write what you would give to git clone, on one line. It cannot begin with "-".',
);
const branch = textThat(
  (value) => isGitWord(value) && !/[\s~^:?*[\\]|\.\.|@\{/.test(value),
  "is not a branch's name",
  "Write a name such as main, or leave it out for the remote's default branch.",
);
const globs = list(filledText).optional();

const entrySchema = section("repository", {
  /** A URL or path that git can fetch and push, with your own credentials. */
  url,
  /** Where a new branch starts. Default: the remote's default branch. */
  base: branch.optional(),
  /** Only for issues of these teams: globs on a key, name or id. */
  teams: globs,
  /** Only for issues of these projects: globs on a name or id. */
  projects: globs,
  /** Only for issues with one of these labels: globs on a name or id. */
  labels: globs,
  /** A program and its arguments, run in a new folder before the agent's first turn, until it has succeeded. */
  setup: command.optional(),
  /** A program and its arguments, run in the config's folder after a push. A URL on its last line is attached to the issue. */
  publish: command.optional(),
  /** Where an open issue moves after a push, if its team has that state. Default `In Review`. */
  reviewState: filledText.default("In Review"),
});

/** Once the settings are resolved, a `url` that is a path is absolute. Any other may hold a password. */
export type RepositoryEntry = z.output<typeof entrySchema>;

const entries = list(entrySchema).refine(
  ({ length }) => length > 0 && length <= MAX_ENTRIES,
  refusal(`must have from 1 to ${MAX_ENTRIES} entries`, "Give each repository one entry, or remove the key."),
);

export const repositorySchema = z
  .union([url, entrySchema, entries])
  .transform((given): readonly RepositoryEntry[] =>
    typeof given === "string" ? [entrySchema.parse({ url: given })] : [given].flat(),
  );
