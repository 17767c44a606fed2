import { createHash, randomUUID } from "node:crypto";

// A mark is a number that every descendant of a command inherits, so that each is found after it has lost its parent.
// It is in the environment. On Linux it is also the limit on file locks, which the kernel hands on and never enforces:
// that copy survives `env -i`, and a program that writes its title over its environment.

export const MARK = "LINEAR_INBOX_MARK";
/** In the environment of the shell that watches the command with this mark. */
export const WATCHED_MARK = "LINEAR_INBOX_WATCHED";

export interface Attempt {
  id: string;
  attempt: number;
}

/** Always 16 digits, so that no mark is the start of another. */
function markFrom(text: string): string {
  return String(1e15 + createHash("sha256").update(text).digest().readUIntBE(0, 6));
}

/** Another process can work this out from the stored wake. */
export function markOf({ id, attempt }: Attempt): string {
  return markFrom(`${id} ${attempt}`);
}

/** The wake's mark, or else a new one. A mark that this process inherited is that of the command that started it. */
export function markIn({ [MARK]: given = "" }: NodeJS.ProcessEnv): string {
  return /^\d{16}$/.test(given) && given !== process.env[MARK] ? given : markFrom(randomUUID());
}
