import { readFileSync, statSync } from "node:fs";
import { InboxError, messageOf, pasteable } from "@linear-inbox/core";
import { LineCounter, parseDocument } from "yaml";
import { isMapAt } from "./keys.js";

export type Tree = Record<string, unknown>;
export type Path = readonly PropertyKey[];

/** The YAML reader takes seconds for a larger file of junk. */
const MAX_BYTES = 250_000;
const MAX_ALIAS_USES = 10_000;
/** Counted for each value besides its text, so that an empty list is not free. */
const BYTES_PER_VALUE = 10;
const MAX_DEPTH = 20;

export function isTree(value: unknown): value is Tree {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function configError(file: string, problem: string, fix: string | undefined): InboxError {
  // A slip of the keyboard can turn a key into any part of the file.
  const withoutClientSecret = problem.replace(/\b[0-9a-f]{32,}\b/gi, "[secret]");
  return new InboxError(
    "config",
    `${file}: ${withoutClientSecret}`.replace(/lin_(api|oauth|wh)_\w+/gi, "[secret]"),
    {
      fix,
    },
  );
}

function tooDeep(file: string): InboxError {
  return configError(
    file,
    `it is nested more than ${MAX_DEPTH} deep`,
    "Compare it with config.example.yaml.",
  );
}

function tooManyValues(file: string): InboxError {
  return configError(
    file,
    "it holds too many values, counting those that aliases repeat",
    "Use fewer or smaller lists and aliases. Globs can replace long lists.",
  );
}

/** Keys lose their case and outer spaces, and an empty value becomes undefined. */
function normalise(file: string, root: unknown): unknown {
  // The reader's own limit does not count aliases of empty lists, or weigh long texts.
  let bytesLeft = 2 * MAX_BYTES;
  function copy(value: unknown, path: string[], verbatim: boolean): unknown {
    if (path.length > MAX_DEPTH) throw tooDeep(file);
    bytesLeft -= BYTES_PER_VALUE + (typeof value === "string" ? value.length : 0);
    if (bytesLeft < 0) throw tooManyValues(file);
    if (Array.isArray(value)) return value.map((item, at) => copy(item, [...path, `${at}`], verbatim));
    if (!isTree(value)) return value ?? undefined;
    // The keys of a map belong to the user. Of those, only consumers' names ignore letter case.
    const keepCase = verbatim || (isMapAt(path) && path.join() !== "consumers");
    const entries = new Map<string, unknown>();
    for (const [written, child] of Object.entries(value)) {
      bytesLeft -= written.length;
      const key = keepCase ? written.trim() : written.trim().toLowerCase();
      if (entries.has(key))
        throw configError(file, `${[...path, key].join(".")}: is set twice`, "Keep one of them.");
      entries.set(key, copy(child, [...path, key], keepCase));
    }
    return Object.fromEntries(entries);
  }
  return copy(root, [], false);
}

function readText(file: string): string {
  try {
    const stats = statSync(file);
    if (!stats.isFile()) throw new Error("it is not a file");
    if (stats.size > MAX_BYTES) throw new Error(`it has ${stats.size} bytes, and the limit is ${MAX_BYTES}`);
    // YAML counts a lone carriage return as a line's end, but the reader does not.
    return readFileSync(file, "utf8").replace(/\r(?!\n)/g, "\n");
  } catch (error) {
    const fix = `Check the path, or write a config with ${pasteable("linear-inbox init")}.`;
    throw configError(file, `cannot be read: ${messageOf(error)}`, fix);
  }
}

/** The YAML reader needs memory by the depth, so far too deep a file must not reach it. */
function refuseDeepText(file: string, text: string): void {
  if (/([-?] ){200}|^ {2000}/m.test(text)) throw tooDeep(file);
  let open = 0;
  for (const [bracket] of text.matchAll(/[[\]{}]/g)) {
    open = "[{".includes(bracket) ? open + 1 : Math.max(0, open - 1);
    if (open >= 200) throw tooDeep(file);
  }
}

/** What breaks YAML and does not show in an editor, or comes with pasting. */
const UNSEEN: [sign: RegExp, fix: string][] = [
  [
    /\u00a0/,
    "The file has no-break spaces, as text pasted from a page does. Replace them with plain spaces.",
  ],
  [/^```/m, "The file has a Markdown fence in it. Remove the lines that begin with ```."],
];

export function readTree(file: string): Tree {
  const text = readText(file);
  refuseDeepText(file, text);
  const lineCounter = new LineCounter();
  // Pretty errors quote the line, which may hold a secret.
  const document = parseDocument(text, { lineCounter, prettyErrors: false, merge: true, logLevel: "error" });
  const fix = "Correct the YAML: UTF-8, spaces and no tabs, and quotes round a value with * or ${…} in it.";
  const [fault] = document.errors;
  if (fault) {
    const problem = fault.code.toLowerCase().replaceAll("_", " ");
    throw configError(
      file,
      `line ${lineCounter.linePos(fault.pos[0]).line}: ${problem}`,
      UNSEEN.find(([sign]) => sign.test(text))?.[1] ?? fix,
    );
  }
  let value: unknown;
  try {
    value = document.toJS({ maxAliasCount: MAX_ALIAS_USES }) ?? {};
  } catch (error) {
    throw /^Excessive alias/.test(messageOf(error))
      ? tooManyValues(file)
      : configError(file, messageOf(error), fix);
  }
  const tree = normalise(file, value);
  if (isTree(tree)) return tree;
  throw configError(file, "it does not hold keys and values", fix);
}

/** Sections merge key by key; a list or a value replaces. */
export function overlay(base: Tree, top: Tree): Tree {
  const merged = new Map(Object.entries(base));
  for (const [key, value] of Object.entries(top)) {
    const below = merged.get(key);
    merged.set(key, isTree(below) && isTree(value) ? overlay(below, value) : (value ?? below));
  }
  return Object.fromEntries(merged);
}

export function valueAt(tree: unknown, path: Path): unknown {
  return path.reduce((node: unknown, key) => (isTree(node) ? node[String(key)] : undefined), tree);
}
