import { resolve } from "node:path";
import { unescape as unescapeUrl } from "node:querystring";
import type { RepositoryEntry } from "./schema/repository.js";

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
export function repositorySecrets({ url }: RepositoryEntry): string[] {
  return [/:\/\/[^:/]*:(.+)@/, /^https?:\/\/([\w-]{20,})(?::.*)?@/i]
    .flatMap((pattern) => pattern.exec(url)?.[1] ?? [])
    .flatMap((secret) => [secret, unescapeUrl(secret)]);
}
