import * as z from "zod";
import { type Duration, formatDuration, tryDuration } from "../duration.js";
import { kind, kindOf, type Shape } from "./kind.js";

// The kinds of value that options are made of. None of them converts a wrong type.

const TEXT = { problem: "must be text", fix: "Write one value, in quotes if need be." };
const FILLED = { ...TEXT, problem: "must be text that is not empty" };
const SECTION = { problem: "must be a section", fix: "Put keys and values under it." };

export const text = kind(z.string().trim(), { type: "text", ...TEXT });
export const filledText = kind(z.string().trim().min(1), { type: "text", ...FILLED });
export const argument = kind(z.string(), { type: "argument", ...TEXT });
/** In a config file, it is relative to that file. */
export const path = kind(z.string().trim().min(1), { type: "path", ...FILLED });

export const flag = kind(z.boolean(), {
  type: "flag",
  problem: "must be true or false",
  fix: "Write one of the two.",
});

export function textThat(passes: (value: string) => boolean, problem: string, fix: string) {
  return kind(z.string().trim().refine(passes), { type: "text", problem, fix });
}

export function number(least: number, most: number, { whole = true } = {}) {
  const what = `a ${whole ? "whole " : ""}number from ${least} to ${most}`;
  const schema = (whole ? z.int() : z.number()).min(least).max(most);
  return kind(schema, {
    type: "number",
    least,
    most,
    whole,
    problem: "is not a number in range",
    fix: `Write ${what}.`,
  });
}

/** Gives milliseconds. */
export function duration({ least = 0, most = Number.POSITIVE_INFINITY } = {}) {
  const schema = z.custom<Duration>().transform((value, context) => {
    const ms = tryDuration(value);
    const refuse = (message: string, fix: string): void =>
      context.addIssue({
        code: "custom",
        message,
        params: { fix: `${fix}, or leave it out for the default.` },
      });
    if (ms === undefined) context.addIssue({ code: "custom" });
    else if (ms < least) refuse("is too short", `Raise it to ${formatDuration(least)} or more`);
    else if (ms > most) refuse("is too long", `Lower it to ${formatDuration(most)} or less`);
    return ms ?? z.NEVER;
  });
  const fix = "Write a number and a unit, such as 1500ms, 10s, 2m, 25h or 3d.";
  return kind(schema, { type: "duration", problem: "is not a duration", fix });
}

export function word<const Word extends string>(words: readonly Word[]) {
  const fix = `Write one of: ${words.join(", ")}.`;
  return kind(z.enum(words), { type: "word", words, problem: "is not a known value", fix });
}

export function list<Item extends z.ZodType>(item: Item, { commas = true } = {}) {
  const refusal = { problem: "must be a list", fix: "Write it as [one, two]." };
  return kind(z.array(item).readonly(), { type: "list", item, commas, ...refusal });
}

export const command = kind(
  z
    .array(argument)
    .refine(([program]) => Boolean(program))
    .readonly(),
  {
    type: "list",
    item: argument,
    commas: false,
    problem: "must be a list that begins with a program, since no shell reads it",
    fix: "Write it as [program, argument, …].",
  },
);

/** A section whose keys are the user's own. */
export function map<Item extends z.ZodType>(item: Item) {
  return kind(z.record(z.string(), item), { type: "map", item, ...SECTION });
}

/** What only code can give. It is passed on as it is, not copied. */
export function code<Value>(passes: (value: unknown) => boolean, what: string) {
  return kind(z.custom<Value>(passes), { type: "code", problem: `must be ${what}`, fix: `Give ${what}.` });
}

export function callback<Value>() {
  return code<Value>((value) => typeof value === "function", "a function");
}

/**
 * The doc comment of each key is also its description in the JSON Schema, which finds it by `title`.
 * With zod's own return type, the published declarations would lose those comments.
 */
export function section<Keys extends Shape>(title: string, shape: Keys): z.ZodObject<Keys, z.core.$strict> {
  return kind(z.strictObject(shape), {
    type: "section",
    title,
    shape,
    open: false,
    switchable: false,
    ...SECTION,
  });
}

/** A section that also takes keys which it does not know. */
export function openSection<Keys extends Shape>(
  title: string,
  shape: Keys,
): z.ZodObject<Keys, z.core.$loose> {
  return kind(z.looseObject(shape), {
    type: "section",
    title,
    shape,
    open: true,
    switchable: false,
    ...SECTION,
  });
}

/** A section that may be left out, or switched off with `false`. */
export function switchable<Output, Input>(inner: z.ZodType<Output, Input>) {
  const schema = z.preprocess(
    (value: Input | false | undefined) => (value === false ? undefined : value),
    inner.optional(),
  );
  const description = kindOf(inner);
  return kind(
    schema,
    description.type === "section" ? { ...description, switchable: true } : description,
  ).optional();
}
