import { parseEnv } from "node:util";

// A key or a client secret, as people paste it into a file or a variable.

export const MAX_SECRET_LENGTH = 16_384;

/** `problem` follows the value's name in a sentence, and never quotes the value. */
type Pasted = { value: string } | { problem: string; fix?: string };

/** A key is ASCII. So UTF-16 that was read as UTF-8 only has to lose its mark and its zero bytes. */
const INVISIBLE = /^\uFFFD{2}|[\p{Default_Ignorable_Code_Point}\0]/gu;
const QUOTED = /^["'`“‘](.*)["'`”’]$/;
const HEADER = /^(Authorization:\s*)?(Bearer(\s+|$))?/i;
/** A token's own `=` only ends it. */
const ASSIGNMENT =
  /^(export\s+)?(?=\w*(linear|key|token|secret|client))\w+\s*=((?!=*$)|(?<=_KEY=|_SECRET=|_ID=)$)/i;
const LINEAR_KEY = /^lin_(api|oauth)_/;
const REFERENCE = /^(\$\{?\w+\}?|%\w+%|\$\(.*\)|\$?\{\{.*\}\}|op:\/\/.*)$/;
const PLACEHOLDER =
  /…|\.{3}|[*•]{3}|^(lin_api_)?(<.*>|x+|your[\w -]*|(change|replace)[_-]?me|todo|undefined|null)$|^lin_api_$/i;

function unwrap(text: string): string {
  return text.replace(QUOTED, "$1").trim().replace(HEADER, "");
}

/** Several lines will do if they are a .env file with one Linear key. */
function valueIn(lines: string[]): string | undefined {
  const [first = "", ...others] = lines;
  if (others.length === 0 && !ASSIGNMENT.test(first)) return unwrap(first.replace(/\s#.*/, "").trim());
  const values = Object.values(parseEnv(`${lines.join("\n")}\n`)).map((value = "") => unwrap(value));
  if (others.length === 0) return values[0] ?? "";
  const [key, ...otherKeys] = new Set(values.filter((value) => LINEAR_KEY.test(value)));
  const isBroken = others.some((line, at) => key && lines[at]?.endsWith(key) && /^\w+$/.test(line));
  return otherKeys.length > 0 || isBroken ? undefined : key;
}

export function readPasted(raw: string): Pasted {
  if (raw.length > MAX_SECRET_LENGTH) return { problem: `has more than ${MAX_SECRET_LENGTH} characters` };
  const lines = raw
    .replace(INVISIBLE, "")
    .split(/[\r\n]/)
    .map((line) => line.trim())
    .filter((line) => line !== "" && !line.startsWith("#"));
  const value = valueIn(lines);
  if (value === undefined)
    return { problem: `has ${lines.length} lines`, fix: "Give the one value alone, on one line." };
  if (!value) return { problem: "is empty" };
  if (REFERENCE.test(value)) {
    const fix =
      "Give the value itself. A key file is read as it is, and a shell fills nothing in single quotes.";
    return { problem: "is a reference to a variable or a secret, which nothing filled in", fix };
  }
  if (PLACEHOLDER.test(value)) return { problem: "is a placeholder, or was copied in its shortened form" };
  const odd = /[^\x21-\x7e]|["'`\\]/u.exec(value);
  if (!odd) return { value };
  return {
    problem: `holds ${nameOf(odd[0])} at position ${odd.index + 1}`,
    fix: "Copy it again, with nothing before or after it, and save it as plain text.",
  };
}

function nameOf(character: string): string {
  if (/\s/.test(character)) return "a space";
  if (/["'`“”‘’]/.test(character)) return "a stray quote";
  return `the character U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}`;
}
