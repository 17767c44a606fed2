import type { Source } from "@linear-inbox/core";
import { type SourceLoop, startSourceLoop } from "@linear-inbox/runner";
import { warnIfAdoptable } from "./adopting.js";
import type { StartOptions } from "./api.js";
import type { Host } from "./host.js";
import { warnIfRenamed } from "./stored-sources.js";

/** The polling loop of each source. A source that a reload has changed is a new object, and gets a new loop. */
export class SourceLoops {
  readonly #host: Host;
  readonly #options: StartOptions;
  readonly #loops = new Map<Source, SourceLoop>();
  #stopped = false;

  constructor(host: Host, options: StartOptions) {
    this.#host = host;
    this.#options = options;
  }

  readonly requestPoll = (source: Source): void => this.#loopOf(source)?.requestPoll();

  startMissing(): void {
    for (const source of this.#host.settings.sources) this.#loopOf(source);
  }

  /** Does nothing for a source that the settings do not have. */
  start(source: Source): void {
    this.#loopOf(source);
  }

  async stopIfRemoved(source: Source): Promise<void> {
    if (this.#host.settings.sources.includes(source)) return;
    await this.#loops.get(source)?.stop();
    this.#loops.delete(source);
  }

  nextRunAt(name: string): number | undefined {
    return [...this.#loops].find(([source]) => source.name === name)?.[1].nextRunAt();
  }

  stopRemoved(): Promise<void> {
    return this.#stopAllBut(this.#host.settings.sources);
  }

  stop(): Promise<void> {
    this.#stopped = true;
    return this.#stopAllBut([]);
  }

  #loopOf(source: Source): SourceLoop | undefined {
    if (this.#stopped || !this.#host.settings.sources.includes(source)) return undefined;
    const loop = this.#loops.get(source) ?? this.#newLoop(source);
    this.#loops.set(source, loop);
    return loop;
  }

  #newLoop(source: Source): SourceLoop {
    const host = this.#host;
    return startSourceLoop(host, source, {
      ...this.#options,
      onRun: (run) => {
        void host.tasks.run(undefined, () => warnIfRenamed(host, source, run));
        void host.tasks.run(undefined, (signal) => warnIfAdoptable(host, source, run, signal));
        this.#options.onRun?.(run);
      },
    });
  }

  async #stopAllBut(kept: readonly Source[]): Promise<void> {
    const ending = [...this.#loops].filter(([source]) => !kept.includes(source));
    await Promise.all(ending.map(([, loop]) => loop.stop()));
    for (const [source] of ending) this.#loops.delete(source);
  }
}
