import { type RunResult, SECOND } from "@linear-inbox/core";
import type { Inbox } from "@linear-inbox/host";

/** A press so soon after a sync ended may be the second of a double click. */
const UNSEEN_MS = 3 * SECOND;

interface Press {
  runs: Promise<RunResult[]>;
  endedAt?: number;
}

function together(first: RunResult | undefined, second: RunResult): RunResult {
  if (second.outcome !== "ok" || !first) return second;
  if (first.outcome === "baseline" && second.stored === 0) return first;
  if (first.outcome !== "ok") return second;
  const sum = (count: "fetched" | "stored" | "dropped"): number => first[count] + second[count];
  return { ...second, fetched: sum("fetched"), stored: sum("stored"), dropped: sum("dropped") };
}

/** A browser shows only the answer to the last click, so that answer also tells what the click before it did. */
export class SyncPresses {
  readonly #last = new Map<string | undefined, Press>();

  async sync(
    inbox: Pick<Inbox, "sync" | "clock">,
    source: string | undefined,
    force: boolean,
  ): Promise<RunResult[]> {
    for (const [name, { endedAt }] of this.#last)
      if (endedAt !== undefined && inbox.clock.now() - endedAt > UNSEEN_MS) this.#last.delete(name);
    const last = this.#last.get(source);
    if (last && last.endedAt === undefined && !force) return last.runs;

    const poll = async (): Promise<RunResult[]> => {
      const earlier = (await last?.runs.catch(() => undefined)) ?? [];
      const { runs } = await inbox.sync({ source, force, wake: false });
      return runs.map((run) =>
        together(
          earlier.find((one) => one.source === run.source),
          run,
        ),
      );
    };
    const press: Press = { runs: poll() };
    this.#last.set(source, press);
    return press.runs.finally(() => {
      press.endedAt = last?.endedAt ?? inbox.clock.now();
    });
  }
}
