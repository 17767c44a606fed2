import { existsSync } from "node:fs";
import { dirname, join, parse, resolve } from "node:path";
import { InboxError } from "@linear-inbox/core";
import type * as z from "zod";
import { stampOf } from "../watch.js";
import { configError, isTree, overlay, type Path, readTree, type Tree, valueAt } from "./document.js";
import type { Unset } from "./variables.js";

const RECEIVERS = ["exec", "http", "mcp"];

/** A wake has one receiver, so one that the local file gives replaces the base's. */
function withoutReplacedReceivers(base: Tree, local: Tree): Tree {
  for (const name of isTree(local.consumers) ? Object.keys(local.consumers) : []) {
    const path = ["consumers", name, "wake"];
    const given = RECEIVERS.filter((key) => valueAt(local, [...path, key]));
    const wake = valueAt(base, path);
    if (given.length === 0 || !isTree(wake)) continue;
    for (const key of RECEIVERS) if (!given.includes(key)) delete wake[key];
  }
  return base;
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
    const { dir, name, ext } = parse(path);
    this.path = path;
    this.localPath = join(dir, `${name}.local${ext}`);
    this.stamp = stampOf([path, this.localPath]);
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

  /** The same from a message of the form "problem. Fix." */
  refuse(path: Path, message: string): InboxError {
    const [problem = "", ...fix] = message.split(". ");
    return this.error(path, problem, fix.join(". "));
  }

  parse<T>(schema: z.ZodType<T>, value: unknown, path: Path): T {
    const result = schema.safeParse(value);
    if (result.success) return result.data;
    const [issue] = result.error.issues;
    const unknown = issue?.code === "unrecognized_keys" ? issue.keys.slice(0, 1) : [];
    throw this.refuse([...path, ...(issue?.path ?? []), ...unknown], issue?.message ?? "");
  }

  /** Runs library code on the section at `path`. Its errors begin with an option, which becomes the key. */
  within<T>(path: Path, build: () => T): T {
    try {
      return build();
    } catch (error) {
      if (!(error instanceof InboxError)) throw error;
      const [, option = "", problem = error.message] = /^([\w.]+): (.*)$/s.exec(error.message) ?? [];
      const keys = option.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`).split(".");
      throw this.error([...path, ...keys.filter(Boolean)], problem, error.fix);
    }
  }
}
