import type { InboxRecord } from "@linear-inbox/core";
import type { KnownIssue } from "@linear-inbox/store";
import { type RawBuilder, type SqlBool, sql } from "kysely";
import type { Inspected } from "./inspected.js";
import { readIssueName, resolveIssue } from "./resolve-issue.js";

/** One word or quoted phrase of a search. A record must match every one. */
export interface Term {
  /** In lower case. */
  text: string;
  /** `issue` is such as `ENG-1`, and `record` such as `#42`. */
  kind: "issue" | "record" | "text";
}

/** With the punctuation that comes along when it is copied from a sentence. */
const REFERENCE = /^[[(]?(?:([a-z][a-z0-9]*-\d+)|(#\d{1,15}))[\]).,:;!?]*$/;

/** Editors and phones curl quotes and lengthen dashes as one types. */
function folded(text: string): string {
  return text
    .normalize()
    .toLowerCase()
    .replace(/[‘’ʼ]/g, "'")
    .replace(/[“”„]/g, '"')
    .replace(/[\u2010-\u2015]/g, "-")
    .replaceAll("…", "...")
    .replace(/\s+/g, " ");
}

/** A quote that is not closed runs to the end, as it does while it is being typed. */
export function parseSearch(search: string): Term[] {
  const words = [...folded(search).matchAll(/"([^"]*)"?|[^\s"]+/g)].filter(
    ([, phrase]) => phrase?.trim() !== "",
  );
  return words.map(([word, phrase]): Term => {
    const [, issue, record] = REFERENCE.exec(word) ?? [];
    if (issue) return { text: issue, kind: "issue" };
    return record ? { text: record, kind: "record" } : { text: phrase?.trim() ?? word, kind: "text" };
  });
}

/** Turns links into identifiers, and finds the issues that the first identifier means. That may ask the sources. */
export async function resolveSearch(
  inbox: Inspected,
  typed: string,
  mayAsk: boolean,
): Promise<{ search: string; issues?: KnownIssue[] }> {
  const identifierOf = (word: string): string | undefined => readIssueName(inbox, word)?.issue?.toLowerCase();
  const search = typed.replace(/\S+/g, (word) => identifierOf(word) ?? word);
  const term = parseSearch(search).find(({ kind }) => kind === "issue");
  if (!term) return { search };
  // A link also tells the workspace.
  const name = typed.split(/\s+/).find((word) => identifierOf(word) === term.text) ?? term.text;
  const { issues } = await resolveIssue(inbox, name, { ask: mayAsk ? "once-a-minute" : "never" });
  return { search, issues };
}

/** A test for a record and its texts. A reference matches only as a whole, so `ENG-1` is not in `ENG-11`. */
export function matcherOf(
  terms: readonly Term[],
): (record: InboxRecord, texts: readonly string[]) => boolean {
  const tests = terms.map(({ text, kind }): ((all: string, seq: number) => boolean) => {
    if (kind === "text") return (all) => all.includes(text);
    const whole = new RegExp(`${kind === "issue" ? "(?<![a-z0-9])" : ""}${text}(?![a-z0-9])`);
    return (all, seq) => text === `#${seq}` || whole.test(all);
  });
  return ({ seq }, texts) => {
    const all = texts.map(folded).join("\n");
    return tests.every((test) => test(all, seq));
  };
}

/** A larger body is left to the caller, which reads only so many bytes at a time. */
const MAX_SCANNED_BYTES = 20_000;
const MAX_PATTERNS = 3;
const UNMARKED_BODY = sql`replace(replace(replace(lower(body), '*', ''), '~', ''), '\`', '')`;

/**
 * Lets the database rule out most records, so that they need not be fetched and parsed. It looks only for runs of
 * ASCII letters and digits, which JSON and Markdown never escape and both engines fold alike. Emphasis or
 * the end of a link may stand inside a word.
 */
export function mayMatch(terms: readonly Term[]): RawBuilder<SqlBool> {
  const patterns = terms
    .flatMap(({ text, kind }) => (kind === "record" ? [] : (text.match(/[a-z0-9]+/g) ?? [])))
    .sort((a, b) => b.length - a.length)
    .slice(0, MAX_PATTERNS)
    .map((run) => sql`${UNMARKED_BODY} like ${`%${run}%`}`);
  if (patterns.length === 0) return sql`true`;
  return sql`(octet_length(body) > ${sql.lit(MAX_SCANNED_BYTES)} or body like '%](%' or ${sql.join(patterns, sql` and `)})`;
}
