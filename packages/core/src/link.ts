import { InboxError } from "./errors.js";

/** Something to attach to an issue, such as its pull request. */
export interface Link {
  url: string;
  title?: string | undefined;
}

const MAX_URL_LENGTH = 2000;
const MAX_TITLE_LENGTH = 200;
const URL_FIX = `Give an http or https URL of at most ${MAX_URL_LENGTH} characters, with no spaces.`;
const SECRET_FIX = "Give a URL that everyone who sees the issue may have.";

// No message repeats the URL, which may hold a secret.
const refusal = (why: string, fix: string): InboxError => new InboxError("usage", `the link ${why}`, { fix });

/** Throws `usage` for what cannot be attached. */
export function parseLink(given: unknown, title: unknown): Link {
  const url = typeof given === "string" ? given.trim() : "";
  if (url.length > MAX_URL_LENGTH) throw refusal("is too long", URL_FIX);
  if (!/^https?:\/\/[^\s\p{C}]+$/iu.test(url) || !URL.canParse(url))
    throw refusal("has no web address", URL_FIX);
  const { username, password } = new URL(url);
  if (username || password) throw refusal("has a user name or a password in it", SECRET_FIX);
  if (title === undefined || title === null) return { url };
  if (typeof title !== "string") throw refusal("has a title that is not text", "Give text, or no title.");
  return { url, title };
}

/** The link as it may be stored and sent. The title is cut last, so that no part of a secret is left. */
export function redactLink({ url, title = "" }: Link, redact: (text: string) => string): Link {
  if (redact(url) !== url) throw refusal("has a secret in it", SECRET_FIX);
  const line = redact(title)
    .replace(/[\s\p{Cc}]+/gu, " ")
    .trim();
  return line ? { url, title: line.slice(0, MAX_TITLE_LENGTH).toWellFormed() } : { url };
}
