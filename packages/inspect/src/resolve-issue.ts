import { InboxError, type IssueNames, MINUTE, pasteable, type TraceTarget } from "@linear-inbox/core";
import { findIssues, type KnownIssue } from "@linear-inbox/store";
import { type Asked, askEach } from "./ask-each.js";
import type { Inspected } from "./inspected.js";
import { withoutWrapping } from "./pasted.js";

interface ResolveOptions {
  /** Only this source's issue. */
  source?: string | undefined;
  signal?: AbortSignal | undefined;
  /**
   * Whether to ask the sources about an identifier that the inbox has not seen. Default `always`.
   * A view that is drawn again and again takes `once-a-minute`. With `each-source`, a source is asked even if
   * the inbox has seen the identifier in another.
   */
  ask?: "always" | "each-source" | "once-a-minute" | "never" | undefined;
}

interface ResolvedIssue {
  /** One for each source that has such an issue in the inbox. */
  issues: KnownIssue[];
  /** What each source that was asked calls the issue, or why it did not say. */
  asked: Asked<IssueNames | undefined>[];
}

const IDENTIFIER = /^[a-z][a-z0-9]*-\d+$/i;
const MAX_REMEMBERED = 100;

/** What an identifier or a pasted link points at. A link can be read without a key, and so without a running source. */
export function readIssueName({ sources, locate }: Inspected, text: string): TraceTarget | undefined {
  if (IDENTIFIER.test(text)) return { issue: text.toUpperCase() };
  return sources.map((source) => source.locate?.(text)).find(Boolean) ?? locate(text);
}

type Answers = Map<string, { at: number; asked: Promise<ResolvedIssue["asked"]> }>;
const remembered = new WeakMap<Inspected["store"], Answers>();

function identify(
  inbox: Inspected,
  identifier: string,
  known: readonly KnownIssue[],
  { source: only, signal, ask }: ResolveOptions,
): Promise<ResolvedIssue["asked"]> {
  if (ask === "never" || (known.length > 0 && ask !== "each-source")) return Promise.resolve([]);
  const sources = inbox.sources.filter(
    ({ name, identify }) =>
      identify && name === (only ?? name) && !known.some(({ source }) => source === name),
  );
  const askNow = (until?: AbortSignal) =>
    askEach(inbox.runtime, sources, until, (source, context) => source.identify?.(identifier, context));
  if (ask !== "once-a-minute") return askNow(signal);

  const answers: Answers = remembered.get(inbox.store) ?? new Map();
  const now = inbox.runtime.clock.now();
  for (const [key, { at }] of answers)
    if (now - at >= MINUTE || answers.size > MAX_REMEMBERED) answers.delete(key);
  const key = `${only} ${identifier}`;
  // Others may wait for this answer too, so the caller's signal does not end it.
  const answer = answers.get(key) ?? { at: now, asked: askNow() };
  remembered.set(inbox.store, answers.set(key, answer));
  return answer.asked;
}

/** Two workspaces can have one identifier, and then the start of a link tells them apart. */
function ofLink(
  { sources }: Inspected,
  issues: KnownIssue[],
  link: string,
  identifier: string,
): KnownIssue[] {
  const [start = ""] = link.toUpperCase().split(`/${identifier}`);
  const linked = issues.filter(({ newest }) => newest?.url?.toUpperCase().includes(`${start}/`));
  if (linked.length > 0) return linked;
  // With one account the workspace was renamed. With several the link may be another's, and a reply would go astray.
  const isOneAccount = sources.filter(({ locate }) => locate).length < 2;
  return issues.filter(({ newest }) => isOneAccount || !newest?.url);
}

/**
 * The issues that a user means by an identifier, an id or a link. An issue that has moved to another team has
 * two identifiers, and the inbox may have seen only one, so the sources are asked about one that it does not know.
 */
export async function resolveIssue(
  inbox: Inspected,
  given: string,
  options: ResolveOptions = {},
): Promise<ResolvedIssue> {
  const text = withoutWrapping(given);
  const identifier = readIssueName(inbox, text)?.issue;
  async function find(name: string, only: string | undefined): Promise<KnownIssue[]> {
    const issues = await inbox.store.read((tx) => findIssues(tx, name));
    return issues.filter(({ source }) => source === (only ?? source));
  }

  const issues = await find(identifier ?? text, options.source);
  const asked = identifier ? await identify(inbox, identifier, issues, options) : [];
  for (const { source, answer } of asked) {
    if (!answer) continue;
    // An issue of which all was dropped has no record to be found by its id.
    for (const name of [answer.id, answer.identifier, ...answer.previousIdentifiers]) {
      const known = (await find(name, source)).find(({ id }) => id === answer.id);
      if (!known) continue;
      issues.push({ ...known, identifier: answer.identifier });
      break;
    }
  }
  return {
    issues: identifier && !IDENTIFIER.test(text) ? ofLink(inbox, issues, text, identifier) : issues,
    asked,
  };
}

/** The same, for a caller that needs a record of the issue. */
export async function requireIssue(
  inbox: Inspected,
  given: string,
  options?: ResolveOptions,
): Promise<KnownIssue[]> {
  const { issues, asked } = await resolveIssue(inbox, given, options);
  const stored = issues.filter(({ newest }) => newest);
  if (stored.length > 0) return stored;
  const fault = asked.find((one) => one.fault)?.fault;
  const unasked = fault ? `, and could not ask whether it has moved to another team: ${fault.message}` : "";
  throw new InboxError("usage", `the inbox holds no record of issue ${given.slice(0, 100)}${unasked}`, {
    fix: `An issue has records only once a poll has stored a notification about it. ${pasteable("linear-inbox history")} shows their identifiers.`,
  });
}
