import { existsSync } from "node:fs";
import { basename, dirname, join, parse, resolve } from "node:path";
import { checkOptions, type InboxError, OptionError } from "@linear-inbox/core";
import type * as z from "zod";
import { stampOf } from "../watch.js";
import { configError, isTree, overlay, type Path, readTree, type Tree, valueAt } from "./document.js";
import { spellPath } from "./keys.js";
import { toOptions } from "./to-options.js";
import type { Unset } from "./variables.js";

const RECEIVERS = ["agent", "exec", "http", "mcp"];
const AGENT_KEYS = ["agent_args", "sandbox", "repository"];

/** A wake has one receiver, so one that the local file gives replaces the base's. */
function withoutReplacedReceivers(base: Tree, local: Tree): Tree {
  for (const name of isTree(local.consumers) ? Object.keys(local.consumers) : []) {
    const path = ["consumers", name, "wake"];
    const given = RECEIVERS.filter((key) => valueAt(local, [...path, key]));
    const wake = valueAt(base, path);
    if (given.length === 0 || !isTree(wake)) continue;
    for (const key of RECEIVERS) if (!given.includes(key)) delete wake[key];
    if (!given.includes("agent")) for (const key of AGENT_KEYS) delete wake[key];
  }
  return base;
}

export function overlayPathOf(path: string): string {
  const { dir, name, ext } = parse(path);
  return join(dir, `${name}.local${ext}`);
}

/** Read alone, an overlay would move the database, or drop all the settings of a base that is being replaced. */
function refuseLoneOverlay(path: string, overlayPath: string): void {
  if (existsSync(path) || !existsSync(overlayPath)) return;
  const name = basename(path);
  throw configError(
    overlayPath,
    `is an overlay for ${name}, which does not exist`,
    `Rename it to ${name}, or make that file, which may be empty.`,
  );
}

/** A config file with its local overlay, able to say which of the two is to blame for a key. */
export class ConfigFile {
  readonly path: string;
  readonly localPath: string;
  readonly stamp: string;
  /** Merged, with no variable filled. */
  readonly tree: Tree;
  readonly #local: Tree;

  constructor(path: string) {
    this.path = path;
    this.localPath = overlayPathOf(path);
    this.stamp = stampOf([path, this.localPath]);
    refuseLoneOverlay(path, this.localPath);
    const base = readTree(path);
    this.#local = existsSync(this.localPath) ? readTree(this.localPath) : {};
    this.tree = overlay(withoutReplacedReceivers(base, this.#local), this.#local);
  }

  get folder(): string {
    return dirname(this.path);
  }

  resolve(path: string): string {
    return resolve(this.folder, path.replace(/^~(?=\/)/, process.env.HOME ?? "~"));
  }

  isLocal(path: Path): boolean {
    return valueAt(this.#local, path) !== undefined;
  }

  error(path: Path, problem: string, fix: string | undefined): InboxError {
    const keys = path.filter((key) => typeof key === "string");
    const file = this.isLocal(keys) ? this.localPath : this.path;
    return configError(file, `${keys.join(".")}: ${problem}`, fix);
  }

  unsetError({ path, variable }: Unset, fix: string): InboxError {
    const forCommand = path.includes("exec") && variable.startsWith("LINEAR_INBOX_");
    return this.error(
      path,
      `the environment variable ${variable} is not set`,
      forCommand ? `To leave it for the command's own shell to fill, write $\${${variable}}.` : fix,
    );
  }

  /** Checks what the file has at `path`, with its variables filled, by the schema of the library's options. */
  read<Schema extends z.ZodType>(schema: Schema, value: unknown, path: Path): z.output<Schema> {
    return this.blame(path, () =>
      checkOptions(
        schema,
        toOptions(schema, value, (written) => this.resolve(written)),
      ),
    );
  }

  /** Runs a check of the section at `path`. An option that it refuses is named by its file and key. */
  blame<T>(path: Path, check: () => T): T {
    try {
      return check();
    } catch (error) {
      if (!(error instanceof OptionError)) throw error;
      throw this.error(spellPath([...path, ...error.path]), error.problem, error.fix);
    }
  }
}
