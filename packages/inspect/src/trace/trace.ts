import { InboxError, type TraceTarget } from "@linear-inbox/core";
import { findRecord, type Tx } from "@linear-inbox/store";
import { consumerStates } from "../consumer-status.js";
import { evidenceOn, type Subject } from "../evidence.js";
import type { Inspected } from "../inspected.js";
import { askForNews, askSources } from "./ask.js";
import type { Trace, TraceStep, Verdict } from "./report.js";
import { decisionStory, type EventStory, recordStory, retiredStory } from "./stories.js";

const MAX_TARGET_LENGTH = 2000;
/** With one of these, the user may well be asking after something that the inbox has yet to see. */
const SETTLED: Verdict["outcome"][] = [
  "consumed",
  "stopped",
  "withdrawn",
  "passed-over",
  "dropped",
  "removed",
];

function refuse(text: string, problem: string): InboxError {
  return new InboxError("usage", `${JSON.stringify(text.slice(0, 100))} ${problem}`, {
    fix: "Give an issue such as ENG-123, a link to one, or a record's key or seq.",
  });
}

/** What to look for in the database, and what to ask the sources if it is not there. */
async function readTarget(
  tx: Tx,
  { sources, locate }: Inspected,
  text: string,
): Promise<{ subject: Subject; ask?: TraceTarget }> {
  if (text === "" || text.length > MAX_TARGET_LENGTH) throw refuse(text, "is nothing that can be traced");
  if (/^#?\d{1,15}$/.test(text)) {
    const record = await findRecord(tx, Number(text.replace("#", "")));
    if (record) return { subject: { key: record.key } };
  }
  const key = { key: text };
  const { records, decisions, retired } = await evidenceOn(tx, key);
  if (records.length + decisions.length + retired.length > 0) return { subject: key };

  const issue = /^[a-z][a-z0-9]*-\d+$/i.test(text) ? { issue: text.toUpperCase() } : undefined;
  // A link can be read without a key, and so without a running source.
  const ask: TraceTarget | undefined =
    issue ?? sources.map((source) => source.locate?.(text)).find(Boolean) ?? locate(text);
  if (ask?.keyPrefix) return { subject: { keyPrefix: ask.keyPrefix }, ask };
  if (ask?.issue) return { subject: { issue: ask.issue }, ask };
  if (/^https?:/i.test(text)) throw refuse(text, "is not a link to an issue or a comment");
  return { subject: key };
}

/** By time. A step that has none stays behind the one before it. */
function inOrder(stories: readonly EventStory[]): TraceStep[] {
  const timed = stories.flatMap(({ steps }) => {
    let time = 0;
    return steps.map((step) => {
      // The source's clock may be ahead of ours, but nothing is stored before it is created.
      time = Math.max(time, step.at ? Date.parse(step.at) : 0);
      return { step, time };
    });
  });
  return timed.sort((a, b) => a.time - b.time).map(({ step }) => step);
}

export async function trace(inbox: Inspected, given: string, signal: AbortSignal): Promise<Trace> {
  const { subject, ask, stories, cut } = await inbox.store.read(async (tx) => {
    const target = await readTarget(tx, inbox, given.trim());
    const { records, decisions, retired, cut } = await evidenceOn(tx, target.subject);
    const consumers = await consumerStates(tx, inbox);
    const stories = retired.reverse().map(retiredStory);
    for (const decision of decisions.reverse()) {
      const isStored = records.some(
        ({ record }) => record.key === decision.key && record.source === decision.source,
      );
      stories.push(decisionStory(decision, isStored));
    }
    for (const record of records.reverse()) stories.push(await recordStory(tx, consumers, record));
    return { ...target, stories, cut };
  });

  const target = Object.values(subject).join("");
  const steps = inOrder(stories);
  const timeOf = ({ at }: EventStory): number => Date.parse(at) || 0;
  const newest = stories
    .filter(({ verdict }) => verdict)
    .sort((a, b) => timeOf(a) - timeOf(b))
    .at(-1)?.verdict;
  const told = (answer: Verdict & { steps: TraceStep[] }): Trace => ({
    target,
    cut,
    ...answer,
    steps: inOrder([{ at: "", steps: answer.steps, verdict: undefined }, ...stories]),
  });
  if (newest && ask && "issue" in subject && SETTLED.includes(newest.outcome)) {
    const news = await askForNews(inbox, ask, Math.max(...stories.map(timeOf)), signal);
    if (typeof news === "object") return told(news);
    if (news === "nothing-new" && newest.outcome === "consumed" && !newest.fix) {
      const fix = "If you mean a later comment, no notification came of it: trace its link to learn why.";
      return { target, steps, cut, ...newest, fix };
    }
  }
  // A passive delivery shows that something happened, but not why no notification came of it.
  if (newest && !(ask && newest.outcome === "passive")) return { target, steps, cut, ...newest };
  if (!ask) {
    const fix = "Trace its issue, such as ENG-123, or its link, and the source is asked too.";
    return { target, steps, cut, outcome: "unknown", reason: "the inbox knows no such record", fix };
  }
  return told(await askSources(inbox, ask, signal));
}
