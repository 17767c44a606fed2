import type { Inbox } from "@linear-inbox/host";
import type { Outcomes } from "./outcomes.js";
import type { SyncPresses } from "./sync-presses.js";

export interface MadeToken {
  /** Undefined if it could not be kept. */
  file: string | undefined;
  /** Signs in by a link, for as long as this server runs. A log that has the link does not have the token. */
  linkKey: string;
}

/** What the routes of one mounted page share. */
export interface Site {
  readonly inbox: Omit<Inbox, "consumer">;
  /** The path that it is mounted at, with no slash at the end. */
  readonly base: string;
  readonly token: string | undefined;
  /** Set if the user gave no token, and the server made one. */
  readonly madeToken: MadeToken | undefined;
  /** Those that were signed out of, so that a copy of the cookie is refused too. */
  readonly endedSessions: Set<string>;
  readonly outcomes: Outcomes;
  readonly presses: SyncPresses;
}

/** A link within the page. Empty parameters are left out. */
export function link(
  { base }: Pick<Site, "base">,
  path: string,
  parameters: Record<string, string | number | undefined> = {},
): string {
  const query = new URLSearchParams();
  for (const [name, value] of Object.entries(parameters)) if (value) query.set(name, String(value));
  return `${base}${path}${query.size > 0 ? `?${query}` : ""}`;
}
