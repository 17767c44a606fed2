import type { IssueContext } from "@linear-inbox/core";
import { cutText, head, type LinearComment } from "../mapping/index.js";
import type { Brief } from "./brief.js";
import { render } from "./render.js";

/** How much is kept. "Own" is the request's thread, and `ownLength` holds for the description too. */
type Limit =
  | "otherLength"
  | "otherComments"
  | "attachments"
  | "subIssues"
  | "blockers"
  | "labels"
  | "ownLength"
  | "ownReplies";
type Limits = Partial<Record<Limit, number>>;

/** Each limit is lowered as far as needed, at most to its floor, before the next is touched. */
const ORDER: [limit: Limit, floor: number][] = [
  ["otherLength", 2000],
  ["otherComments", 0],
  ["attachments", 0],
  ["subIssues", 0],
  ["blockers", 0],
  ["labels", 0],
  ["ownLength", 2000],
  ["ownReplies", 0],
  ["ownLength", 0],
];

function within(whole: Brief, limits: Limits, request: LinearComment | undefined): Brief {
  const cut = [...whole.cut];
  const ownRoot = request?.parentId ?? request?.id;
  const { ownLength = Infinity, otherLength = Infinity } = limits;

  function keep<T>(items: T[], limit: Limit, name: string): T[] {
    const kept = items.slice(0, limits[limit]);
    if (kept.length < items.length) cut.push(`${name} left out to fit: ${items.length - kept.length}.`);
    return kept;
  }

  const newestFirst = (own: boolean): Brief["threads"][number]["comments"] =>
    whole.threads
      .filter(({ rootId }) => (rootId === ownRoot) === own)
      .flatMap(({ comments }) => comments)
      .reverse()
      .sort((a, b) => Date.parse(b.createdAt) - Date.parse(a.createdAt));
  const ownReplies = newestFirst(true).filter(({ id }) => id !== ownRoot && id !== request?.id);
  const kept = new Set([
    request?.id,
    ownRoot,
    ...[...newestFirst(false).slice(0, limits.otherComments), ...ownReplies.slice(0, limits.ownReplies)].map(
      ({ id }) => id,
    ),
  ]);
  let [dropped, shortened] = [0, 0];
  const threads = whole.threads.flatMap(({ rootId, comments }) => {
    // A reply that is kept keeps its root.
    const shown = comments.some(({ id }) => kept.has(id))
      ? comments.filter(({ id }) => id === rootId || kept.has(id))
      : [];
    const length = rootId === ownRoot ? ownLength : otherLength;
    dropped += comments.length - shown.length;
    shortened += shown.filter(({ body }) => body.length > length).length;
    return shown.length > 0
      ? { rootId, comments: shown.map((it) => ({ ...it, body: cutText(it.body, length) })) }
      : [];
  });
  const { description } = whole.issue;
  if (dropped > 0) cut.push(`Comments left out to fit: ${dropped}.`);
  if (shortened > 0) cut.push(`Comments shortened to fit: ${shortened}.`);
  if (description && description.length > ownLength) cut.push("The description was shortened to fit.");
  return {
    ...whole,
    issue: { ...whole.issue, ...(description && { description: cutText(description, ownLength) }) },
    attachments: keep(whole.attachments, "attachments", "Attachments"),
    subIssues: keep(whole.subIssues, "subIssues", "Sub-issues"),
    blockers: keep(whole.blockers, "blockers", "Blockers"),
    labels: keep(whole.labels, "labels", "Labels"),
    threads,
    cut,
  };
}

/** The largest value from `low` to `high` that passes, or else `low`. */
function largest(low: number, high: number, passes: (value: number) => boolean): number {
  if (low >= high) return low;
  const middle = Math.ceil((low + high) / 2);
  return passes(middle) ? largest(middle, high, passes) : largest(low, middle - 1, passes);
}

/** Cuts a brief until its text has at most `maxLength` characters. `request` is the comment that asks for the work. */
export function fit(whole: Brief, maxLength: number, request: LinearComment | undefined): IssueContext {
  const fits = (limits: Limits): boolean => render(within(whole, limits, request)).length <= maxLength;
  const limits: Limits = {};
  for (const [limit, floor] of ORDER) {
    if (fits(limits)) break;
    limits[limit] = largest(floor, maxLength, (value) => fits({ ...limits, [limit]: value }));
  }
  const brief = within(whole, limits, request);
  const text = render(brief);
  if (text.length > maxLength) brief.cut.push("The end of the text was cut off to fit.");
  return { ...brief, threads: brief.threads.map(({ comments }) => comments), text: head(text, maxLength) };
}
