import { randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import { mkdir, rename, rm, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { messageOf } from "@linear-inbox/core";
import pLimit from "p-limit";
import * as z from "zod";
import { lock } from "./lock.js";

/** Times are epoch milliseconds on this machine's clock. */
const stateSchema = z.object({
  /** Counts the writes, to show that another process has had its turn. */
  revision: z.number(),
  token: z.object({ value: z.string().min(1), renewAt: z.number(), expiresAt: z.number() }).optional(),
  /** How the last request failed, if it did. `retryAt` is from its `Retry-After`. */
  failure: z
    .object({
      code: z.enum(["auth", "rate-limited", "timeout", "network", "api"]),
      message: z.string(),
      fix: z.string(),
      retryAt: z.number().optional(),
    })
    .optional(),
  /** When the latest requests were made that failed or followed a refusal. */
  troubles: z.array(z.number()),
});

export type TokenState = z.infer<typeof stateSchema>;
export type Token = NonNullable<TokenState["token"]>;
export type TokenFailure = NonNullable<TokenState["failure"]>;

/** What the processes on a machine share about one app. Where it cannot be written, this process keeps it in memory. */
export class TokenFile {
  readonly path: string;
  /** Why the last write failed. */
  problem: string | undefined;
  #state: TokenState = { revision: 0, troubles: [] };
  readonly #inTurn = pLimit(1);

  constructor(path: string) {
    this.path = path;
  }

  read(): TokenState {
    try {
      const stored = stateSchema.parse(JSON.parse(readFileSync(this.path, "utf8")), { jitless: true });
      if (!this.problem || stored.revision > this.#state.revision) this.#state = stored;
    } catch {
      // A file that is missing or damaged is written anew with the next token.
    }
    return this.#state;
  }

  /** Runs `change` while no other caller on this machine does, and stores the state that it gives. */
  update(signal: AbortSignal, change: (state: TokenState) => Promise<TokenState>): Promise<TokenState> {
    return this.#inTurn(async () => {
      const unlock = await this.#lock(signal);
      try {
        const before = this.read();
        const after = await change(before);
        if (after !== before) await this.#write({ ...after, revision: before.revision + 1 });
        return after;
      } finally {
        await unlock?.();
      }
    });
  }

  async #lock(signal: AbortSignal): Promise<(() => Promise<void>) | undefined> {
    try {
      await mkdir(dirname(this.path), { recursive: true, mode: 0o700 });
      return await lock(`${this.path}.lock`, signal);
    } catch {
      // The write will say what is wrong with the folder.
      signal.throwIfAborted();
      return undefined;
    }
  }

  async #write(state: TokenState): Promise<void> {
    const draft = `${this.path}.${randomUUID()}`;
    try {
      await writeFile(draft, JSON.stringify(state), { mode: 0o600, flag: "wx" });
      await rename(draft, this.path);
      this.problem = undefined;
    } catch (error) {
      this.problem = error instanceof Error && "code" in error ? String(error.code) : messageOf(error);
      await rm(draft, { force: true }).catch(() => {});
    }
    this.#state = state;
  }
}
