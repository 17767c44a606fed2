import { existsSync } from "node:fs";
import { dirname, join, parse, resolve } from "node:path";
import { InboxError } from "@linear-inbox/core";
import type * as z from "zod";
import { configError, overlay, type Path, readTree, type Tree, valueAt } from "./document.js";
import { stampOf } from "./watch.js";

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
    this.tree = overlay(base, this.#local);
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
