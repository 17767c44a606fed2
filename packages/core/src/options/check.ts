import type * as z from "zod";
import { InboxError } from "../errors.js";
import { parseName } from "../names.js";

export type OptionPath = readonly PropertyKey[];

/** A refused option, in parts, so that a config file can name it by its own key. */
export class OptionError extends InboxError {
  readonly path: OptionPath;
  readonly problem: string;

  constructor(path: OptionPath, problem: string, fix: string | undefined) {
    super("config", `${path.filter((key) => typeof key === "string").join(".") || "options"}: ${problem}`, {
      fix,
    });
    this.path = path;
    this.problem = problem;
  }
}

/** Runs a check of what stands at `path`, so that its refusal names the whole path. */
export function checkAt<T>(path: OptionPath, check: () => T): T {
  try {
    return check();
  } catch (error) {
    throw error instanceof OptionError
      ? new OptionError([...path, ...error.path], error.problem, error.fix)
      : error;
  }
}

export function checkName(name: string, what: "source" | "consumer", path: OptionPath): string {
  try {
    return parseName(name, what);
  } catch (error) {
    throw error instanceof InboxError ? new OptionError(path, error.message, error.fix) : error;
  }
}

/** A zod message that carries its fix. It should not quote the value, which may be a secret. */
export function refusal(problem: string, fix = ""): string {
  return `${problem}\n${fix}`;
}

function errorOf(issues: z.core.$ZodIssue[], above: OptionPath = []): OptionError {
  // A mistyped key explains one that is missing.
  const issue = issues.find(({ code }) => code === "unrecognized_keys") ?? issues[0];
  const path = [...above, ...(issue?.path ?? [])];
  const [, problem = issue?.message ?? "", fix] = /^(.*)\n(.*)$/s.exec(issue?.message ?? "") ?? [];
  if (issue?.code === "unrecognized_keys") path.push(...issue.keys.slice(0, 1));
  if (issue?.code !== "invalid_union") return new OptionError(path, problem, fix);
  // The form that was meant is the one that is wrong only further in.
  const errors = issue.errors.map((inner) => errorOf(inner, path));
  const meant = errors.find((error) => error.path.length > path.length) ?? (fix ? undefined : errors[0]);
  return meant ?? new OptionError(path, problem, fix);
}

/** The options, checked and with their defaults. Throws an `OptionError` for the first that is wrong. */
export function checkOptions<Schema extends z.ZodType>(schema: Schema, given: unknown): z.output<Schema> {
  // Compiling a schema costs more than its one use saves.
  const { success, data, error } = schema.safeParse(given, { jitless: true });
  if (success) return data;
  throw errorOf(error.issues);
}
