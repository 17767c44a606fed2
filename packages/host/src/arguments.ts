import { InboxError, parseName } from "@linear-inbox/core";
import { withoutWrapping } from "@linear-inbox/inspect";
import { MAX_READ } from "@linear-inbox/queue";

const DEFAULT_LIMIT = 50;

export function limitOf(limit: number = DEFAULT_LIMIT): number {
  if (Number.isInteger(limit) && limit >= 1 && limit <= MAX_READ) return limit;
  throw new InboxError("usage", `the limit ${limit} is out of range`, {
    fix: `Give a whole number from 1 to ${MAX_READ}.`,
  });
}

export function seqOf(seq: number): number {
  if (Number.isSafeInteger(seq) && seq >= 0) return seq;
  throw new InboxError("usage", `${seq} is not a seq`, {
    fix: "Give the whole number that a record has as seq.",
  });
}

export function flagOf(flag: boolean | undefined, option: string): boolean {
  if (flag === undefined || typeof flag === "boolean") return flag ?? false;
  throw new InboxError("usage", `${option} is not a boolean`, { fix: "Give true or false." });
}

export function consumerNameOf(name: string | undefined): string | undefined {
  return name === undefined ? undefined : parseName(name, "consumer");
}

export function sourceOf(name: string | undefined): string | undefined {
  return name === undefined ? undefined : parseName(name, "source");
}

export function oneOf<Word extends string>(word: string, words: readonly Word[], what: string): Word {
  const found = words.find((known) => known === String(word).trim().toLowerCase());
  if (found) return found;
  throw new InboxError("usage", `"${word}" is not ${what}`, { fix: `Use one of: ${words.join(", ")}.` });
}

const MAX_TEXT_LENGTH = 200;

export function shortText(text: string, what: string, maxLength = MAX_TEXT_LENGTH): string {
  if (typeof text === "string" && text.trim() !== "" && text.length <= maxLength) return text.trim();
  throw new InboxError("usage", `${what} is not a short text`, {
    fix: `Give from 1 to ${maxLength} characters.`,
  });
}

const MAX_LINK_LENGTH = 2000;

export function issueOf(text: string): string {
  return withoutWrapping(shortText(text, "the issue", MAX_LINK_LENGTH));
}
