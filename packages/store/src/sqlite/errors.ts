import { InboxError, messageOf, pasteable } from "@linear-inbox/core";
import Sqlite from "better-sqlite3";

export const damagedFix = (): string =>
  `It was left as it is. Restore a backup, or move it away to start an empty inbox; ${pasteable("linear-inbox sync --since 90d")} then imports what the sources still have.`;
const PATH_FIX = "Set `database` to a file in a folder that this user can write to.";

const CAUSES: [code: RegExp, problem: string, fix?: string][] = [
  [/CORRUPT|NOTADB/, "is damaged, or is not a database"],
  [/BUSY|LOCKED/, "is locked by another process", "End or resume the process that holds it, and try again."],
  [/FULL/, "cannot grow: the disk is full", "Free some space. Nothing that was stored is lost."],
  [
    /READONLY|PERM/,
    "is read-only",
    "Let this user write to the file, its -wal and -shm files, and its folder.",
  ],
  [/CANTOPEN/, "cannot be opened", PATH_FIX],
  [/IOERR/, "cannot be read or written", "Check that the disk works and has free space."],
];

export function isBusy(error: unknown): boolean {
  return error instanceof Sqlite.SqliteError && error.code.startsWith("SQLITE_BUSY");
}

/** SQLite's errors in the user's terms. Any other error is returned as it is. */
export function explain(error: unknown, path: string): unknown {
  if (!(error instanceof Sqlite.SqliteError)) return error;
  const [, problem = "failed", fix = damagedFix()] = CAUSES.find(([code]) => code.test(error.code)) ?? [];
  return new InboxError("storage", `${path} ${problem} (${error.message})`, { fix, cause: error });
}

export function lostFile(path: string, loss: string): InboxError {
  return new InboxError(
    "storage",
    `${path} was ${loss} while it was open, so this process has stopped using it`,
    {
      fix: "Put the right file there if it is not, and restart this process. Stop every process before you restore a backup.",
    },
  );
}

export function lostByAnother(path: string): InboxError {
  const message = `${path} was deleted or replaced while another process had it open, and that process has stopped working`;
  return new InboxError("storage", message, {
    fix: `Put the right file there if it is not, and restart ${pasteable("linear-inbox run")} and whatever else had it open.`,
  });
}

export function cannotOpen(error: unknown, path: string): InboxError {
  const message = `${path} cannot be opened (${messageOf(error)})`;
  return new InboxError("storage", message, { fix: PATH_FIX, cause: error });
}
