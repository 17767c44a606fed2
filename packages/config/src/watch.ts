import { statSync } from "node:fs";
import { type Logger, toFault } from "@linear-inbox/core";
import type { Settings } from "./settings.js";

const WATCH_MS = 250;
const RETRY_MS = 5000;

/** Changes whenever one of the files does, or comes or goes. */
export function stampOf(files: readonly string[]): string {
  const stamp = (file: string): string => {
    try {
      const { ino, size, mtimeMs, ctimeMs } = statSync(file);
      return [ino, size, mtimeMs, ctimeMs].join();
    } catch {
      return "none";
    }
  };
  return files.map(stamp).join(" ");
}

/** Polls, because editors and config maps replace a file, and a watcher would stay on the old one. */
export function watchConfig(settings: Settings, logger: Logger, reload: () => Promise<void>): () => void {
  const { watch: files, stamp } = settings;
  if (files.length === 0) return () => {};
  let tried = stamp;
  let seen = stamp;
  let retryAt = Number.POSITIVE_INFINITY;
  const timer = setInterval(() => {
    const before = seen;
    seen = stampOf(files);
    // An editor may empty a file before it writes it, so a change must first stand still.
    if (seen !== before || (seen === tried && Date.now() < retryAt)) return;
    retryAt = Number.POSITIVE_INFINITY;
    tried = seen;
    reload().catch((error: unknown) => {
      const { code, message, fix = "" } = toFault(error, "config");
      // The file is not to blame, so it is tried again.
      if (code === "storage") retryAt = Date.now() + RETRY_MS;
      logger.error(`the config was not reloaded, and the old one stays in force: ${message}. ${fix}`);
    });
  }, WATCH_MS).unref();
  return () => clearInterval(timer);
}
