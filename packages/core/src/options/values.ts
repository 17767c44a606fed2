import * as z from "zod";
import { formatDuration, tryDuration } from "../duration.js";
import { nearMiss } from "../names.js";
import { OptionError, refusal } from "./check.js";

// The schemas that options are made of. None of them converts a wrong type.

type Shape = Record<string, z.ZodType>;

const TEXT_FIX = "Write one value, in quotes if need be.";
const TEXT = refusal("must be text", TEXT_FIX);
const FILLED = refusal("must be text that is not empty", TEXT_FIX);
const SECTION = refusal("must be a section", "Put keys and values under it.");
const DURATION = refusal(
  "is not a duration",
  "Write a number and a unit, such as 1500ms, 10s, 2m, 25h or 3d.",
);

export const text = z.string(TEXT).trim();
export const filledText = z.string(FILLED).trim().min(1, FILLED);
/** Text that keeps its outer spaces. A config file cannot give a list of these as text with commas. */
export const argument = z.string(TEXT);
/** In a config file, it is relative to that file. */
export const path = filledText.clone();
export const flag = z.boolean(refusal("must be true or false", "Write one of the two."));

export function textThat(passes: (value: string) => boolean, problem: string, fix: string) {
  return z.string(refusal(problem, fix)).trim().refine(passes, refusal(problem, fix));
}

/** Refuses a value for which `read` throws an `OptionError`. */
export function readableBy<Schema extends z.ZodType>(
  schema: Schema,
  read: (value: z.output<Schema>) => void,
) {
  return schema.superRefine((value, context) => {
    try {
      read(value);
    } catch (error) {
      if (!(error instanceof OptionError)) throw error;
      context.addIssue(refusal(error.problem, error.fix));
    }
  });
}

export function number(least: number, most: number, { whole = true } = {}) {
  const fix = `Write a ${whole ? "whole " : ""}number from ${least} to ${most}.`;
  const error = refusal("is not a number in range", fix);
  return (whole ? z.int(error) : z.number(error)).min(least, error).max(most, error);
}

const textOrNumber = z.union([z.string(), z.number()], DURATION);

/** Gives milliseconds. */
export function duration({ least = 0, most = Number.POSITIVE_INFINITY } = {}) {
  return textOrNumber.transform((value, context) => {
    const ms = tryDuration(value);
    const refuse = (problem: string, fix: string): void =>
      context.addIssue(refusal(problem, `${fix}, or leave it out for the default.`));
    if (ms === undefined) context.addIssue(DURATION);
    else if (ms < least) refuse("is too short", `Raise it to ${formatDuration(least)} or more`);
    else if (ms > most) refuse("is too long", `Lower it to ${formatDuration(most)} or less`);
    return ms ?? z.NEVER;
  });
}

export function word<const Word extends string>(words: readonly Word[]) {
  return z.enum(words, refusal("is not a known value", `Write one of: ${words.join(", ")}.`));
}

export function list<Item extends z.ZodType>(item: Item) {
  return z.array(item, refusal("must be a list", "Write it as [one, two].")).readonly();
}

const COMMAND = refusal(
  "must be a list that begins with a program, since no shell reads it",
  "Write it as [program, argument, …].",
);
export const command = z
  .array(argument, COMMAND)
  .refine(([program]) => Boolean(program), COMMAND)
  .readonly();

/** A section whose keys are the user's own. */
export function map<Item extends z.ZodType>(item: Item) {
  return z.record(z.string(), item, SECTION);
}

/** What only code can give. It is passed on as it is, not copied. */
export function code<Value>(passes: (value: unknown) => boolean, what: string) {
  return z.custom<Value>(passes, refusal(`must be ${what}`, `Give ${what}.`));
}

export function callback<Value>() {
  return code<Value>((value) => typeof value === "function", "a function");
}

/**
 * The doc comment of each key is also its description in the JSON Schema, which finds it by `title`.
 * With zod's own return type, the published declarations would lose those comments.
 */
export function section<Keys extends Shape>(title: string, shape: Keys): z.ZodObject<Keys, z.core.$strict> {
  const error = (issue: z.core.$ZodRawIssue): string => {
    if (issue.code !== "unrecognized_keys") return SECTION;
    const names = Object.keys(shape);
    const meant = nearMiss(issue.keys[0] ?? "", names);
    return refusal(
      "is not an option",
      meant ? `Did you mean ${meant}?` : `The options are ${names.join(", ")}.`,
    );
  };
  const schema = z.strictObject(shape, { error });
  z.globalRegistry.add(schema, { title });
  return schema;
}

/** A section that also takes keys which it does not know. */
export function openSection<Keys extends Shape>(
  title: string,
  shape: Keys,
): z.ZodObject<Keys, z.core.$loose> {
  const schema = z.looseObject(shape, SECTION);
  z.globalRegistry.add(schema, { title });
  return schema;
}

const off = z.literal(false).transform(() => undefined);

/** What may be left out, or switched off with `false`. */
export function switchable<Inner extends z.ZodType>(inner: Inner, error?: string) {
  return z.union([inner, off], error).optional();
}
