import { type Explanation, isoTime, toFault } from "@linear-inbox/core";
import { sourceNeeds } from "@linear-inbox/queue";
import { handledIds, sourceCursor } from "@linear-inbox/store";
import { type Asked, askEach } from "../ask-each.js";
import type { Inspected } from "../inspected.js";
import type { Target } from "./target.js";

/**
 * Asks the sources, read-only, what they have on a target. `knownUntil` has the time of the newest event that the
 * inbox knows of each, and such a source is asked only about what came later.
 */
export async function askSources(
  inbox: Inspected,
  { question, subjects, only, faults }: Target,
  knownUntil: ReadonlyMap<string, number>,
  signal: AbortSignal,
): Promise<Asked<Explanation>[]> {
  const { store, runtime } = inbox;
  if (!question) return [];
  const isMeant = ({ name }: { name: string }): boolean => only?.includes(name) ?? true;
  const able = inbox.sources.filter(
    (source) => isMeant(source) && source.explain && !faults?.has(source.name),
  );
  const answers = await askEach<Explanation>(runtime, able, signal, async (source, context) => {
    const { name } = source;
    const place = await store.read(async (tx) => ({
      cursor: await sourceCursor(tx, name),
      ...(await sourceNeeds(tx, name)),
    }));
    const subject = subjects.find((one) => one.source === name);
    const until = knownUntil.get(name);
    return source.explain?.(
      {
        ...question,
        issueId: subject && "issue" in subject ? subject.issue.id : undefined,
        after: until === undefined ? undefined : isoTime(until),
      },
      { ...context, ...place, handledIds: () => store.read((tx) => handledIds(tx, name)) },
    );
  });
  const broken = inbox.idleSources.flatMap(({ name, problem }) => (problem ? name : []));
  const idle = [...new Set([...broken, ...knownUntil.keys()])].filter(
    (name) => isMeant({ name }) && !inbox.sources.some((source) => source.name === name),
  );
  return [
    ...answers,
    ...[...(faults ?? [])].map(([source, fault]) => ({ source, fault })),
    ...idle.map((name) => ({ source: name, fault: toFault(inbox.nothingToPoll(name), "config") })),
  ];
}
