import { pasteable, toFault } from "@linear-inbox/core";
import { consumerFacts } from "@linear-inbox/queue";
import type { Tx } from "@linear-inbox/store";
import type { Inspected } from "../inspected.js";
import { withoutWrapping } from "../pasted.js";
import { describeSources } from "../source-status.js";
import { askSources } from "./ask.js";
import { evidenceOn } from "./evidence.js";
import type { Trace, TraceStep, Verdict } from "./report.js";
import { type EventStory, storiesOf, timeOf } from "./stories.js";
import { readTarget, type Target } from "./target.js";
import { type Account, knowsEvent, missingOf, verdictsOn } from "./verdicts.js";
import { wakeStories } from "./wake-story.js";

const LATER_COMMENT =
  "The source has no later notification. If you mean a later comment, trace its link to learn why.";

/** What the database has on the target, by source. */
async function readStories(tx: Tx, inbox: Inspected, target: Target) {
  const consumers = await consumerFacts(tx, inbox.consumers);
  const stories = new Map<string, EventStory[]>();
  let cut = false;
  for (const subject of target.subjects) {
    const evidence = await evidenceOn(tx, subject);
    stories.set(subject.source, await storiesOf(tx, consumers, evidence));
    cut ||= evidence.cut;
  }
  const wake = target.about === "wake" ? await wakeStories(tx, consumers, target.name) : undefined;
  if (wake) stories.set(wake.source ?? "", wake.stories);
  return { stories, cut: wake?.cut ?? cut, statuses: await describeSources(tx, inbox) };
}

/** By time. A step that has none stays behind the earlier steps of its event. */
function inOrder(accounts: readonly Account[]): TraceStep[] {
  const timed = accounts.flatMap((account) => {
    const missing = (missingOf(account)?.steps ?? []).map(
      (step): TraceStep => ({ ...step, kind: "created" }),
    );
    return [missing, ...account.stories.map(({ steps }) => steps)].flatMap((steps) => {
      let arrived = 0;
      let latest = 0;
      return steps.map((step) => {
        // The source's clock may be ahead of ours, but nothing happens to an event before it has arrived.
        const time = step.at ? Math.max(arrived, Date.parse(step.at)) : latest;
        if (step.kind === "created" || step.kind === "stored") arrived = time;
        latest = Math.max(latest, time);
        return { step: { source: account.source || undefined, ...step }, time };
      });
    });
  });
  return timed.sort((a, b) => a.time - b.time).map(({ step }) => step);
}

function nothingKnown(inbox: Inspected, { about, question, wasRemoved }: Target): Verdict {
  const unknown = (reason: string, fix: string | undefined): Verdict => ({ outcome: "unknown", reason, fix });
  if (wasRemoved) return { outcome: "removed", reason: "that record is no longer kept" };
  if (about === "wake")
    return unknown(
      "the inbox knows no such wake",
      `${pasteable("linear-inbox wakes")} lists those that are kept.`,
    );
  if (!question) {
    const fix = "Trace its issue, such as ENG-123, or its link, and the source is asked too.";
    return unknown("the inbox knows no such record", fix);
  }
  const { message, fix } =
    inbox.sources.length === 0
      ? toFault(inbox.nothingToPoll(), "config")
      : {
          message: "it has no way to be asked",
          fix: `Check the source with ${pasteable("linear-inbox doctor")}.`,
        };
  return unknown(`the inbox has never seen it, and its source could not be asked: ${message}`, fix);
}

export async function trace(inbox: Inspected, given: string, signal: AbortSignal): Promise<Trace> {
  const target = await readTarget(inbox, withoutWrapping(given), signal);
  const { stories, cut, statuses } = await inbox.store.read((tx) => readStories(tx, inbox, target));
  const knownUntil = new Map<string, number>();
  for (const [source, own] of stories)
    if (own.some(knowsEvent)) knownUntil.set(source, Math.max(...own.map(timeOf)));

  // An issue may always have something newer. One event is asked about only if the inbox has never seen it.
  const isOpen = target.about === "issue" || knownUntil.size === 0;
  const asked = isOpen ? await askSources(inbox, target, knownUntil, signal) : [];
  const names = new Set([...stories.keys(), ...asked.map(({ source }) => source)]);
  const accounts = [...names].sort().map(
    (source): Account => ({
      source,
      stories: stories.get(source) ?? [],
      ...statuses.find(({ status }) => status.name === source),
      ...asked.find((one) => one.source === source),
    }),
  );

  const [verdict = nothingKnown(inbox, target), ...also] = verdictsOn(
    accounts,
    isOpen,
    inbox.runtime.clock.now(),
  );
  const isAllDone = verdict.outcome === "consumed" && also.length === 0 && asked.some(({ answer }) => answer);
  return {
    target: target.name,
    about: target.about,
    steps: inOrder(accounts),
    cut,
    ...verdict,
    ...(isAllDone && { fix: verdict.fix ?? LATER_COMMENT }),
    also,
  };
}
