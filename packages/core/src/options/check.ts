import type * as z from "zod";
import { InboxError } from "../errors.js";
import { nearMiss, parseName } from "../names.js";
import { type Kind, kindOf, kindUnder } from "./kind.js";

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

function refusal(root: Kind, issue: z.core.$ZodIssue): OptionError {
  const { path } = issue;
  const refused = path.reduce<Kind | undefined>(kindUnder, root);
  if (issue.code === "unrecognized_keys" && refused?.type === "section") {
    const [key = ""] = issue.keys;
    const names = Object.keys(refused.shape);
    const meant = nearMiss(key, names);
    const fix = meant ? `Did you mean ${meant}?` : `The options are ${names.join(", ")}.`;
    return new OptionError([...path, key], "is not an option", fix);
  }
  if (issue.code === "custom" && issue.params?.fix)
    return new OptionError(path, issue.message, issue.params.fix);
  return new OptionError(path, refused?.problem ?? issue.message, refused?.fix);
}

/** The options, checked and with their defaults. Throws an `OptionError` for the first that is wrong. */
export function checkOptions<Schema extends z.ZodType>(schema: Schema, given: unknown): z.output<Schema> {
  // Compiling a schema costs more than its one use saves.
  const { success, data, error } = schema.safeParse(given, { jitless: true });
  if (success) return data;
  // A mistyped key explains one that is missing.
  const issue = error.issues.find(({ code }) => code === "unrecognized_keys") ?? error.issues[0];
  throw issue ? refusal(kindOf(schema), issue) : error;
}
