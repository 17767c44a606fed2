import { checkSources, refuseSharedPaths, webhookAddress } from "@linear-inbox/config";
import { InboxError, parseName, type Source } from "@linear-inbox/core";
import { addSource } from "@linear-inbox/queue";
import type { Host } from "./host.js";

/** The sources that were given in code, to `openInbox` or later. A reload keeps them. */
export class GivenSources {
  readonly #host: Host;
  readonly #byName: Map<string, Source>;

  constructor(host: Host, sources: readonly Source[]) {
    this.#host = host;
    this.#byName = new Map(sources.map((source) => [source.name, source]));
  }

  get all(): Source[] {
    return [...this.#byName.values()];
  }

  async add(source: Source): Promise<void> {
    const { settings, store } = this.#host;
    checkSources([source]);
    if (settings.sources.some(({ name }) => name === source.name)) {
      throw new InboxError("usage", `there is a source named "${source.name}" already`, {
        fix: 'Give this one its own name, such as linear({ name: "linear:work" }), or remove that one first.',
      });
    }
    const sources = [...settings.sources, source];
    if (webhookAddress(source)) refuseSharedPaths(sources);
    await store.write((tx) => addSource(tx, source.name));
    this.#byName.set(source.name, source);
    // The settings stay the same object, so that the consumers' receivers are not made anew.
    settings.sources = sources;
    settings.idleSources = settings.idleSources.filter(({ name }) => name !== source.name);
  }

  remove(given: string): Source {
    const { settings } = this.#host;
    const name = parseName(given, "source");
    const source = this.#byName.get(name);
    if (!source) {
      const isConfigured = [...settings.sources, ...settings.idleSources].some((one) => one.name === name);
      throw isConfigured
        ? new InboxError("usage", `source "${name}" is from the config, and a reload would bring it back`, {
            fix: "Take it out of the config, and call reload().",
          })
        : new InboxError("usage", `this inbox polls no source named "${name}"`, {
            fix: "sources() lists them.",
          });
    }
    this.#byName.delete(name);
    settings.sources = settings.sources.toSpliced(settings.sources.indexOf(source), 1);
    return source;
  }
}
