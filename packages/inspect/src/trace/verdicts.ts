import { DAY, type Explanation } from "@linear-inbox/core";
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
  // A request that woke nobody. People ask after their own before a bot's.
  "missed",
  "bot-missed",
  // "Other" is an event that is no request, on an issue that has one.
  "other-undecided",
  "newest",
  "other",
  "before-baseline",
  "unknown",
  "no-notification",
  "no-such-issue",
  "aside",
] as const;

type Place = (typeof PLACES)[number];

interface Placed {
  place: Place;
  verdict: Verdict;
  /** Within a place the newest comes first. */
  time?: number;
}

const MAX_VERDICTS = 30;
/** An older request gets a verdict only if it is the newest, or still open. */
const RECENT_MS = 7 * DAY;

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
  const isMissing = (reason: Explanation["reason"], at: string): boolean =>
    Date.parse(at) > knownUntil &&
    (reason === "not-polled-yet" ||
      reason === "type-not-selected" ||
      Boolean(status?.skipped?.some(({ from, to }) => at >= from && at < to)));
  if (!answer) return undefined;
  const requests = answer.requests?.filter(({ reason, at }) => isMissing(reason, at));
  const lacksAny = requests?.length || steps.some(({ at }) => isMissing(answer.reason, at));
  return lacksAny ? { ...answer, steps, requests } : undefined;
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
  const unasked = unaskedVerdict(source, occasion, health?.minor === false);
  const placed: Placed[] = [];
  if (health)
    placed.push({ place: decides && !health.minor ? "source-failing" : "aside", verdict: health.verdict });
  if (unasked) placed.push({ place: "unknown", verdict: unasked });
  return placed;
}

function eventsOf({ stories, answer, fault }: Account, now: number): Placed[] {
  const told = stories.filter(({ verdicts }) => verdicts.length > 0).sort((a, b) => timeOf(a) - timeOf(b));
  const lastWritten = told.findLastIndex(({ steps }) => steps.some(({ kind }) => kind === "written"));
  const lastRequest = told.findLast(({ isRequest }) => isRequest);
  return told.flatMap((story, at) => {
    const time = timeOf(story);
    const isOther = lastRequest !== undefined && !story.isRequest;
    function placeOf({ outcome }: Verdict): Place | undefined {
      const unfinished = UNFINISHED.find((one) => one === outcome);
      if (unfinished && isOther)
        return outcome === "uncertain" || outcome === "held" ? "other-undecided" : "other";
      if (unfinished) return unfinished;
      // A write that failed is past if a later record's went through.
      if (outcome === "consumed" && story.writeFailed && at >= lastWritten) return "write-failed";
      if (story === lastRequest) return "newest";
      if (at < told.length - 1 || (outcome === "passive" && (answer || fault))) return undefined;
      return isOther ? "other" : "newest";
    }
    const { missed = [], leftToOthers = [] } = story === lastRequest || now - time < RECENT_MS ? story : {};
    const all: [Place | undefined, Verdict][] = [
      ...story.verdicts.map((verdict): [Place | undefined, Verdict] => [placeOf(verdict), verdict]),
      ...missed.map((verdict): [Place, Verdict] => [
        verdict.actor?.kind === "bot" ? "bot-missed" : "missed",
        verdict,
      ]),
      ...leftToOthers.map((verdict): [Place, Verdict] => ["aside", verdict]),
    ];
    return all.flatMap(([place, verdict]) => (place ? { place, verdict, time } : []));
  });
}

/** A verdict for each request that only the source has, or else one for all that it has. */
function lackingOf(account: Account, missing: Explanation): Placed[] {
  const { stories, renames } = account;
  const { requests } = missing;
  // A source that lists no requests cannot tell them from other events.
  const isOther = requests?.length === 0 && stories.some(({ isRequest }) => isRequest);
  const causes: NonNullable<Explanation["requests"]> = requests?.length ? requests : [{ ...missing, at: "" }];
  return causes.map(({ reason: outcome, message, fix, actor, url, at }) => {
    // Under a new name, an import would store again what the old name has.
    const rename = outcome === "before-baseline" ? renames?.[0] : undefined;
    const isNewer = outcome === "before-baseline" && stories.some(knowsEvent);
    return {
      place: isOther ? "other" : isNewer ? "skipped" : outcome,
      verdict: {
        outcome,
        reason: rename?.message ?? message,
        fix: rename?.fix ?? fix,
        ...(actor && { actor }),
        ...(url && { url }),
      },
      time: Date.parse(at) || 0,
    };
  });
}

/**
 * What there is to say, with what matters most first: a source that fails, then whatever still needs someone,
 * then each missed request, the newest request and the newest other event.
 * `isOpen` is false for a question about one stored event, which no failing poll explains.
 */
export function verdictsOn(accounts: readonly Account[], isOpen: boolean, now: number): Verdict[] {
  const anyInvolved = accounts.some(isInvolved);
  const placed = accounts.flatMap((account) => {
    const isMeant = isInvolved(account) || !anyInvolved;
    // Of several accounts, those that have no such issue are not worth a line while one has.
    const hasNone =
      account.answer?.reason === "no-such-issue" &&
      accounts.some(({ answer }) => answer?.reason === "no-notification");
    const missing = isMeant && !hasNone ? missingOf(account) : undefined;
    const own = [
      ...healthOf(account, isOpen && isMeant),
      ...eventsOf(account, now),
      ...(missing ? lackingOf(account, missing) : []),
    ];
    return own.map((one) => ({ ...one, verdict: { ...one.verdict, source: account.source || undefined } }));
  });
  placed.sort((a, b) => PLACES.indexOf(a.place) - PLACES.indexOf(b.place) || (b.time ?? 0) - (a.time ?? 0));
  // "Consumed" must not lead while a newer request may be waiting in the source.
  const unasked = placed.find(({ place }) => place === "unknown");
  if (unasked && placed[0]?.verdict.outcome === "consumed" && placed[0].place !== "write-failed")
    placed.unshift(unasked);

  // Records that wait together, or share a wake, are spoken of once. A verdict with an author is about one request.
  const said = new Set<string>();
  return placed
    .filter(({ verdict: { source, reason, actor, seq, url }, time }) => {
      const what = JSON.stringify([source, reason, actor && [actor.id, seq, url, time]]);
      return !said.has(what) && said.add(what);
    })
    .slice(0, MAX_VERDICTS)
    .map(({ verdict }) => verdict);
}
