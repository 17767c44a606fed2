import { dirname } from "node:path";
import { isPostgres } from "@linear-inbox/core";
import { stateFolder } from "@linear-inbox/source-linear";
import type { Settings } from "./settings.js";

/** The inbox's own files and folders, which no agent may read. */
export function privatePaths({ file, watch, database, accounts, consumers }: Settings): string[] {
  const sqlite = isPostgres(database) ? [] : [database, `${database}-wal`, `${database}-shm`];
  const files = [...(file ? watch : []), ...sqlite];
  const keyPaths = [...accounts.values()].flatMap(({ keyPath }) => keyPath ?? []);
  const workdirs = [...consumers.values()].flatMap(({ wake }) => wake?.rules.workdir ?? []);
  // Beside the config and the database lie files such as `.env`, backups and the page's token.
  return [...files, ...files.map((path) => dirname(path)), ...keyPaths, ...workdirs, stateFolder()];
}
