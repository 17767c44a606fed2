import { nearMiss, tryDuration } from "@linear-inbox/core";
import * as z from "zod";

// The kinds of value in a config file. Any of them may come from a variable, and so as text.
// A message is "problem. Fix.", and never quotes the value, which may be a secret.

const scalar = (problem: string) => z.union([z.string(), z.number().transform(String)], problem);

export const text = scalar("must be text. Write one value, in quotes if need be.").pipe(z.string().trim());

const FLAG = "must be true or false. Write one of the two.";
export const flag = z.union([z.boolean(), z.string().trim().pipe(z.stringbool())], FLAG);

export function number(least: number, most: number, { whole = true } = {}) {
  const problem = `is out of range. Write a ${whole ? "whole " : ""}number from ${least} to ${most}.`;
  return scalar(problem)
    .transform((value) => (value.trim() === "" ? Number.NaN : Number(value)))
    .refine((value) => value >= least && value <= most && (!whole || Number.isInteger(value)), problem);
}

const DURATION = "is not a duration. Write a number and a unit, such as 1500ms, 10s, 2m, 25h or 3d.";
export const duration = scalar(DURATION).refine((value) => tryDuration(value) !== undefined, DURATION);

const LIST = "must be a list. Write it as [one, two].";
export const list = z
  .union([z.array(scalar(LIST)), scalar(LIST).transform((value) => value.split(","))], LIST)
  .transform((items) => items.map((item) => item.trim()).filter((item) => item !== ""));

const ARGV = "must be a list, since no shell reads it. Write it as [program, argument, …].";
export const argv = z.array(z.union([scalar(ARGV), z.boolean().transform(String)], ARGV), ARGV).min(1, ARGV);

export function word<const Word extends string>(words: readonly Word[]) {
  const problem = `is not a known value. Write one of: ${words.join(", ")}.`;
  return z.string(problem).trim().toLowerCase().pipe(z.enum(words, problem));
}

export const SECTION = "must be a section. Put keys and values under it.";

/** The keys of each section, by its place in the file. */
const SECTIONS = new Map<string, string[]>();

export function unknownKey(key: string, known: readonly string[]): string {
  const meant = nearMiss(key, known);
  const places = [...SECTIONS].filter(([, keys]) => keys.includes(key)).map(([place]) => place);
  const elsewhere = places.length > 0 ? `It belongs under ${places.join(" or ")}. ` : "";
  return `is not a known key. ${elsewhere}${meant ? `Did you mean ${meant}?` : `The keys here are ${known.join(", ")}.`}`;
}

/** A section in which every key is optional, and no other is allowed. */
export function section<Shape extends z.ZodRawShape>(shape: Shape, place: string) {
  SECTIONS.set(place, Object.keys(shape));
  const error = (issue: z.core.$ZodRawIssue): string =>
    issue.code === "unrecognized_keys" ? unknownKey(issue.keys[0] ?? "", Object.keys(shape)) : SECTION;
  return z.strictObject(shape, { error }).partial();
}

/** A section that `false` switches off. */
export function switchable<Section extends z.ZodType>(inner: Section) {
  return z.preprocess(
    (value) => (flag.safeParse(value).data === false ? undefined : value),
    inner.optional(),
  );
}
