import type { Explanation } from "@linear-inbox/core";
import type { Asked } from "../ask-each.js";
import type { SourceReport } from "../source-status.js";
import type { Verdict } from "./report.js";
import { healthVerdict, unaskedVerdict } from "./source-verdicts.js";
import { type EventStory, timeOf, UNFINISHED } from "./stories.js";

/** What the inbox and the source itself know of a target in one source. */
export interface Account extends Asked<Explanation>, Partial<SourceReport> {
  stories: EventStory[];
}

/** Verdicts are given in this order. */
const PLACES = [
  "source-failing",
  ...UNFINISHED,
  "write-failed",
  // The source has something that the inbox lacks.
  "not-polled-yet",
  "type-not-selected",
  "skipped",
  "newest",
  "before-baseline",
  "unknown",
  "no-notification",
  "no-such-issue",
  "aside",
] as const;

interface Placed {
  place: (typeof PLACES)[number];
  verdict: Verdict;
  /** Within a place the newest comes first. */
  time?: number;
}

const MAX_VERDICTS = 10;

/** Only a webhook request that stored nothing does not count: it does not say why no notification came. */
export function knowsEvent({ verdicts }: EventStory): boolean {
  return verdicts.some(({ outcome }) => outcome !== "passive");
}

/** What the source has on the target and the inbox lacks. */
export function missingOf({ stories, answer, status }: Account): Explanation | undefined {
  if (!stories.some(knowsEvent)) return answer;
  const knownUntil = Math.max(...stories.map(timeOf));
  const steps = answer?.steps.filter(({ at }) => Date.parse(at) > knownUntil) ?? [];
  // Outside a skipped period, what a poll has passed and the inbox lacks was merged with its twin or removed.
  const wasSkipped = steps.some(({ at }) => status?.skipped?.some(({ from, to }) => at >= from && at < to));
  const isMissing =
    wasSkipped || answer?.reason === "not-polled-yet" || answer?.reason === "type-not-selected";
  return answer && isMissing && steps.length > 0 ? { ...answer, steps } : undefined;
}

const isInvolved = (account: Account): boolean =>
  account.stories.length > 0 || Boolean(account.answer?.steps.length);

/** `decides` says whether a failing source may be the reason that the user is looking for. */
function healthOf(account: Account, decides: boolean): Placed[] {
  const { source, status, stopped, fault, stories, answer } = account;
  const isKnown = stories.some(knowsEvent);
  const occasion = {
    status,
    stopped,
    fault,
    isKnown,
    isUpToDate: Boolean(answer) && missingOf(account)?.reason !== "not-polled-yet",
  };
  const health = healthVerdict(occasion);
  const unasked = unaskedVerdict(source, occasion);
  const placed: Placed[] = [];
  if (health)
    placed.push({ place: decides && !health.minor ? "source-failing" : "aside", verdict: health.verdict });
  if (unasked) placed.push({ place: "unknown", verdict: unasked });
  return placed;
}

function eventsOf({ stories, answer, fault }: Account): Placed[] {
  const told = stories.filter(({ verdicts }) => verdicts.length > 0).sort((a, b) => timeOf(a) - timeOf(b));
  const lastWritten = told.findLastIndex(({ steps }) => steps.some(({ kind }) => kind === "written"));
  return told.flatMap((story, at) =>
    story.verdicts.flatMap((verdict): Placed | [] => {
      const time = timeOf(story);
      const unfinished = UNFINISHED.find((outcome) => outcome === verdict.outcome);
      if (unfinished) return { place: unfinished, verdict, time };
      // A write that failed is past if a later record's went through.
      if (verdict.outcome === "consumed" && story.writeFailed && at >= lastWritten)
        return { place: "write-failed", verdict, time };
      if (at < told.length - 1 || (verdict.outcome === "passive" && (answer || fault))) return [];
      return { place: "newest", verdict, time };
    }),
  );
}

/**
 * What there is to say, with what matters most first: a source that fails, then whatever still needs someone,
 * then the newest event. `isOpen` is false for a question about one stored event, which no failing poll explains.
 */
export function verdictsOn(accounts: readonly Account[], isOpen: boolean): Verdict[] {
  const anyInvolved = accounts.some(isInvolved);
  const placed = accounts.flatMap((account) => {
    const isMeant = isInvolved(account) || !anyInvolved;
    // Of several accounts, those that have no such issue are not worth a line while one has.
    const hasNone =
      account.answer?.reason === "no-such-issue" &&
      accounts.some(({ answer }) => answer?.reason === "no-notification");
    const missing = isMeant && !hasNone ? missingOf(account) : undefined;
    const own = [...healthOf(account, isOpen && isMeant), ...eventsOf(account)];
    if (missing) {
      const { reason: outcome, message: reason, fix } = missing;
      // Under a new name, an import would store again what the old name has.
      const rename = outcome === "before-baseline" ? account.renames?.[0] : undefined;
      const isNewer = outcome === "before-baseline" && account.stories.some(knowsEvent);
      own.push({
        place: isNewer ? "skipped" : outcome,
        verdict: { outcome, reason: rename?.message ?? reason, fix: rename?.fix ?? fix },
      });
    }
    return own.map((one) => ({ ...one, verdict: { ...one.verdict, source: account.source || undefined } }));
  });
  placed.sort((a, b) => PLACES.indexOf(a.place) - PLACES.indexOf(b.place) || (b.time ?? 0) - (a.time ?? 0));

  // Records that wait together, or share a wake, are spoken of once.
  const said = new Set<string>();
  return placed
    .filter(
      ({ verdict: { source, reason } }) =>
        !said.has(`${source} ${reason}`) && said.add(`${source} ${reason}`),
    )
    .slice(0, MAX_VERDICTS)
    .map(({ verdict }) => verdict);
}
