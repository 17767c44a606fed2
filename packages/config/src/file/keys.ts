import { nearMiss, type OptionPath } from "@linear-inbox/core";
import * as z from "zod";
import { fileSchema } from "../schema/file.js";

type Schema = z.core.$ZodType;

// A file spells an option's name in snake_case.

export function snakeCase(name: string): string {
  return name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
}

/** The plain schemas of which a value must fit one, without defaults and transforms. */
export function formsOf(schema: Schema): Schema[] {
  const { def } = schema._zod;
  if ("innerType" in def && def.innerType instanceof z.ZodType) return formsOf(def.innerType);
  if (schema instanceof z.ZodUnion) return schema.options.flatMap(formsOf);
  if (schema instanceof z.ZodPipe)
    return formsOf(schema.in instanceof z.ZodTransform ? schema.out : schema.in);
  return [schema];
}

/** From each key that a file may have in a section, to its option. What only code can give has no key. */
export function keysOf({ shape }: z.ZodObject): Map<string, string> {
  const names = Object.keys(shape).filter((name) => !(formsOf(shape[name])[0] instanceof z.ZodCustom));
  return new Map(names.map((name) => [snakeCase(name), name]));
}

export const isOpen = ({ def }: z.ZodObject): boolean => def.catchall instanceof z.ZodUnknown;

function formsUnder(form: Schema, key: string): Schema[] {
  if (form instanceof z.ZodRecord) return formsOf(form.valueType);
  if (form instanceof z.ZodArray) return formsOf(form.element);
  if (!(form instanceof z.ZodObject)) return [];
  const name = keysOf(form).get(key.replace(/:.*/s, ":<label>"));
  return name ? formsOf(form.shape[name]) : [];
}

/** Whether the keys at `path` are the user's own, such as variables' names. `path` is as the file spells it. */
export function isMapAt(path: readonly string[]): boolean {
  return path
    .reduce((forms, key) => forms.flatMap((form) => formsUnder(form, key)), formsOf(fileSchema))
    .some((form) => form instanceof z.ZodRecord);
}

/** An option's path as the file spells it. */
export function spellPath(path: OptionPath): string[] {
  const keys: string[] = [];
  for (const key of path) if (typeof key === "string") keys.push(isMapAt(keys) ? key : snakeCase(key));
  return keys;
}

function placesOf(key: string, form: Schema = fileSchema, path: string[] = []): string[] {
  const under = (child: string): string[] =>
    formsUnder(form, child).flatMap((inner) => placesOf(key, inner, [...path, child]));
  if (form instanceof z.ZodRecord) return under("<name>");
  const keys = form instanceof z.ZodObject && !isOpen(form) ? [...keysOf(form).keys()] : [];
  const below = keys.filter((child) => !child.includes(":")).flatMap(under);
  return keys.includes(key) ? [path.join(".") || "the top level", ...below] : below;
}

export function unknownKeyFix(key: string, known: readonly string[]): string {
  const meant = nearMiss(key, known);
  const places = placesOf(key);
  const elsewhere = places.length > 0 ? `It belongs under ${places.join(" or ")}. ` : "";
  return elsewhere + (meant ? `Did you mean ${meant}?` : `The keys here are ${known.join(", ")}.`);
}
