import {
  type Condense,
  type Draft,
  type EventDraft,
  formatDuration,
  messageOf,
  parseDuration,
  type Runtime,
  type Source,
  withDeadline,
} from "@linear-inbox/core";
import { isNews, type Store } from "@linear-inbox/store";

const DEFAULT_MIN_LENGTH = 2000;
const DEFAULT_TIMEOUT = "30s";

export interface CondenseLimits {
  signal: AbortSignal;
  /** A bound below the condenser's own timeout. */
  condenseMs?: number;
}

async function shorten(
  condense: Condense,
  record: EventDraft,
  { clock, logger }: Runtime,
  { signal: stop, condenseMs = Number.POSITIVE_INFINITY }: CondenseLimits,
): Promise<string | undefined> {
  const ms = Math.min(condenseMs, parseDuration(condense.timeout ?? DEFAULT_TIMEOUT, "condense.timeout"));
  const expired = (): Error => new Error(`no result within ${formatDuration(ms)}`);
  try {
    const short: unknown = await withDeadline({ clock, ms, signal: stop, expired }, (signal) =>
      condense.run(record.content, { record, signal }),
    );
    if (typeof short !== "string" || short.trim() === "") throw new Error("the result was empty");
    if (short.length > record.content.length) throw new Error("the result was longer");
    return short.trim();
  } catch (error) {
    stop.throwIfAborted();
    logger.warn(`${record.key} is stored uncondensed: ${messageOf(error)}`);
    return undefined;
  }
}

/** Shortens long content. A condenser may cost money, so what will not be stored is spared it. */
export async function condenseAll(
  { store, runtime }: { store: Store; runtime: Runtime },
  source: Source,
  drafts: Draft[],
  limits: CondenseLimits,
): Promise<Draft[]> {
  const { condense } = source;
  if (!condense) return drafts;
  const results = new Map<string, string | undefined>();
  const condensed: Draft[] = [];
  for (const draft of drafts) {
    const { content } = draft;
    const wanted =
      draft.event !== "notice" &&
      content.length >= (condense.minLength ?? DEFAULT_MIN_LENGTH) &&
      !results.has(content) &&
      (await store.read((tx) => isNews(tx, source, draft)));
    if (wanted) results.set(content, await shorten(condense, draft, runtime, limits));
    const short = results.get(content);
    condensed.push(short === undefined ? draft : { ...draft, content: short, uncondensed: content });
  }
  return condensed;
}
