import { randomBytes } from "node:crypto";
import { existsSync, linkSync, mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";

const MAX_BYTES = 1000;

export function newToken(): string {
  return randomBytes(24).toString("hex");
}

/** Of two processes that make it at once, both end with the same token. */
function create(file: string): void {
  const draft = `${file}.${process.pid}`;
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  writeFileSync(draft, `${newToken()}\n`, { mode: 0o600, flag: "wx" });
  try {
    linkSync(draft, file);
  } catch (error) {
    if (!existsSync(file)) throw error;
  } finally {
    rmSync(draft);
  }
}

/** The token in the file, which is made if it is missing. */
export function keptToken(file: string): string {
  if (!existsSync(file)) create(file);
  const { mode, size } = statSync(file);
  if (process.platform !== "win32" && mode & 0o077) throw new Error("other users can read it");
  const token = size <= MAX_BYTES ? readFileSync(file, "utf8").trim() : "";
  if (!/^[!-~]{16,512}$/.test(token)) throw new Error("it holds no token");
  return token;
}
