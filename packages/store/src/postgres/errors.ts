import { InboxError, messageOf } from "@linear-inbox/core";
import pg from "pg";

const RETRY_FIX = "Check that the server runs and can be reached. Nothing that was stored is lost.";

/** By SQLSTATE. */
const CAUSES: [code: RegExp, problem: string, fix: string][] = [
  [/^28/, "refused the user or password", "Correct them in `database`."],
  [/^3D/, "does not exist", "Make it with `createdb`, or correct the name in `database`."],
  [
    /^42501|^25006/,
    "does not let this user write",
    "Grant the user CREATE on the database, or give it a schema that it owns.",
  ],
  [/^ENOENT|^EACCES/, "cannot be opened", "Check the socket folder and the certificate files in `database`."],
  [/^53100/, "cannot grow: the disk is full", "Free some space. Nothing that was stored is lost."],
  [/^55P03/, "is locked by another process", "End the session that holds its advisory lock, and try again."],
];

/** Any failure but the server's refusal of one statement. */
export function endsSession(error: unknown): boolean {
  return !(error instanceof pg.DatabaseError) || /^(08|57P|25P03)/.test(error.code ?? "");
}

/** The driver's error in the user's terms. It is not kept as the cause, since it can hold the connection's settings. */
export function explain(error: unknown, label: string): InboxError {
  const code = error instanceof Error && "code" in error ? String(error.code) : "";
  const [, problem = "failed", fix = RETRY_FIX] = CAUSES.find(([pattern]) => pattern.test(code)) ?? [];
  return new InboxError("storage", `${label} ${problem} (${messageOf(error) || code})`, { fix });
}
