import { resolve } from "node:path";
import { unescape as unescapeUrl } from "node:querystring";
import { InboxError } from "@linear-inbox/core";
import { type RepositoryEntry, repositorySchema } from "./schema/repository.js";

/** As git reads it: `scheme://…` and `host:path` have a colon before any slash. */
const REMOTE = /^[^/]*:/;

/** A URL as it is, and a path made absolute. */
export function locateRepositories(
  entries: readonly RepositoryEntry[],
  resolvePath: (path: string) => string = resolve,
): RepositoryEntry[] {
  return entries.map((entry) => (REMOTE.test(entry.url) ? entry : { ...entry, url: resolvePath(entry.url) }));
}

/** The URL's password, as written and unescaped, and a token that stands in place of the user's name. */
export function repositorySecrets({ url }: { url: string }): string[] {
  return [/:\/\/[^:/]*:(.+)@/, /^https?:\/\/([\w-]{20,})(?::.*)?@/i]
    .flatMap((pattern) => pattern.exec(url)?.[1] ?? [])
    .flatMap((secret) => [secret, unescapeUrl(secret)]);
}

const VARIABLES = /\$\{\w+\}/g;

/** A URL or path from the command line, as a config file in any folder may hold it. */
export function repositoryForFile(given: string): string {
  const refuse = (problem: string, fix: string): never => {
    throw new InboxError("usage", `the repository ${problem}`, { fix });
  };
  const url =
    repositorySchema.safeParse(given).data?.[0]?.url ??
    refuse("is not a URL or path", "Give what you would give to git clone.");
  if (repositorySecrets({ url }).some((secret) => secret.replace(VARIABLES, "")))
    refuse(
      "has a password in its URL, which is not written to a file",
      `Leave it to git's credential helper, or write \${GIT_TOKEN} in its place, within single quotes.`,
    );
  return REMOTE.test(url) || /^(~\/|\$\{)/.test(url) ? url : resolve(url);
}
