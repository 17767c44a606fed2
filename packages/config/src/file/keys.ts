import { type Kind, kindOf, kindUnder, nearMiss, type OptionPath } from "@linear-inbox/core";
import { fileSchema } from "../schema/file.js";

// A file spells an option's name in snake_case.

export function snakeCase(name: string): string {
  return name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
}

/** From each key that a file may have in a section, to its option. */
export function keysOf(section: Kind): Map<string, string> {
  const options = section.type === "section" ? Object.entries(section.shape) : [];
  const inFile = options.filter(([, schema]) => kindOf(schema).type !== "code");
  return new Map(inFile.map(([name]) => [snakeCase(name), name]));
}

/** `path` is as the file spells it. */
export function kindAt(path: OptionPath): Kind | undefined {
  return path.reduce<Kind | undefined>((parent, key) => {
    const written = String(key).replace(/:.*/s, ":<label>");
    return kindUnder(parent, (parent && keysOf(parent).get(written)) ?? key);
  }, kindOf(fileSchema));
}

/** An option's path as the file spells it. The user's own keys, such as a variable's name, stay as they are. */
export function spellPath(path: OptionPath): string[] {
  const keys: string[] = [];
  for (const key of path)
    if (typeof key === "string") keys.push(kindAt(keys)?.type === "map" ? key : snakeCase(key));
  return keys;
}

function placesOf(key: string, path: string[] = []): string[] {
  const here = kindAt(path);
  if (here?.type === "map") return placesOf(key, [...path, "<name>"]);
  const keys = here?.type === "section" && !here.open ? [...keysOf(here).keys()] : [];
  const below = keys
    .filter((child) => !child.includes(":"))
    .flatMap((child) => placesOf(key, [...path, child]));
  return keys.includes(key) ? [path.join(".") || "the top level", ...below] : below;
}

export function unknownKeyFix(key: string, known: readonly string[]): string {
  const meant = nearMiss(key, known);
  const places = placesOf(key);
  const elsewhere = places.length > 0 ? `It belongs under ${places.join(" or ")}. ` : "";
  return elsewhere + (meant ? `Did you mean ${meant}?` : `The keys here are ${known.join(", ")}.`);
}
