import { checkAt, type Kind, kindOf, kindUnder, OptionError } from "@linear-inbox/core";
import * as z from "zod";
import { isTree, type Tree } from "./document.js";
import { keysOf, unknownKeyFix } from "./keys.js";

type ResolvePath = (path: string) => string;

const flagText = z.string().trim().pipe(z.stringbool());

/** YAML takes `5` for a number, also where text is meant. */
function textOf(value: unknown): string | undefined {
  return typeof value === "string" || typeof value === "number" ? String(value).trim() : undefined;
}

function flagOf(value: unknown): unknown {
  return typeof value === "string" ? (flagText.safeParse(value).data ?? value) : value;
}

function sectionOf(kind: Kind, open: boolean, tree: Tree, resolvePath: ResolvePath): Tree {
  const keys = keysOf(kind);
  const entries = Object.entries(tree).map(([key, value]) => {
    const name = keys.get(key);
    const child = name === undefined ? undefined : kindUnder(kind, name);
    if (child) return [name, checkAt([key], () => toOptions(child, value, resolvePath))];
    if (open) return [key, value];
    throw new OptionError([key], "is not a known key", unknownKeyFix(key, [...keys.keys()]));
  });
  return Object.fromEntries(entries);
}

/**
 * What a file says, as code would give it. Any value may come from a variable, and so as text.
 * One that does not fit its kind is passed on for the schema to refuse.
 */
export function toOptions(kind: Kind, value: unknown, resolvePath: ResolvePath): unknown {
  const text = textOf(value);
  switch (kind.type) {
    case "text":
      return text ?? value;
    case "duration":
      return kind.switchable && flagOf(value) === false ? false : (text ?? value);
    case "argument":
      return typeof value === "number" || typeof value === "boolean" ? String(value) : value;
    case "path":
      return text === undefined ? value : text ? resolvePath(text) : undefined;
    case "word":
      return text?.toLowerCase() ?? value;
    case "flag":
      return flagOf(value);
    case "number":
      return text ? Number(text) : value;
    case "list": {
      const items: unknown = kind.commas && text !== undefined ? text.split(",") : value;
      if (!Array.isArray(items)) return value;
      const kept = kind.commas ? items.filter((item) => textOf(item) !== "") : items;
      return kept.map((item) => toOptions(kindOf(kind.item), item, resolvePath));
    }
    case "map": {
      if (!isTree(value)) return value;
      // A block of text in YAML ends in a line break.
      const read = (item: unknown): unknown =>
        toOptions(kindOf(kind.item), textOf(item) ?? item ?? "", resolvePath);
      return Object.fromEntries(
        Object.entries(value).map(([key, item]) => [key, checkAt([key], () => read(item))]),
      );
    }
    case "section":
      if (!isTree(value)) return kind.switchable ? flagOf(value) : value;
      if (kind.switchable && Object.keys(value).length === 0) return undefined;
      return sectionOf(kind, kind.open, value, resolvePath);
    case "code":
      return value;
  }
}
