import { type RunResult, SECOND } from "@linear-inbox/core";

type Kind = "request" | "repeat";

/** Long enough for the two notifications of one mention to share a poll. */
const GATHER_MS = 10;
/** A push can outrun the listing. */
const REPEAT_MS = 3 * SECOND;
/** A rival's poll may have begun before the event. */
const AFTER_BUSY_MS = 500;

/** The one poll that requests are waiting for. However many come, they share it. */
export class PollRequests {
  #next: { at: number; kind: Kind } | undefined;

  /** Tells whether that changed anything. */
  add(now: number): boolean {
    if (this.#next?.kind === "request") return false;
    this.#next = { at: now + GATHER_MS, kind: "request" };
    return true;
  }

  dueAt(now: number): number | undefined {
    // Set before the clock jumped back.
    if (this.#next && this.#next.at > now + REPEAT_MS) this.#next.at = now;
    return this.#next?.at;
  }

  /** A poll is starting. A request from here on asks for one more. */
  take(): Kind | undefined {
    const kind = this.#next?.kind;
    this.#next = undefined;
    return kind;
  }

  after(kind: Kind | undefined, run: RunResult, now: number): void {
    if (!kind || this.#next) return;
    if (run.outcome === "busy") this.#next = { at: now + AFTER_BUSY_MS, kind };
    else if (kind === "request" && run.outcome === "ok" && run.fetched === 0) {
      this.#next = { at: now + REPEAT_MS, kind: "repeat" };
    }
  }
}
