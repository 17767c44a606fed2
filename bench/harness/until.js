import assert from "node:assert/strict";
import { setTimeout } from "node:timers/promises";

const PATIENCE_MS = 60_000;

/** Waits for the first truthy answer of `check`. Never part of a timing. */
export async function until(what, check, everyMs = 20) {
  const deadline = performance.now() + PATIENCE_MS;
  for (;;) {
    const answer = await check();
    if (answer) return answer;
    assert.ok(performance.now() < deadline, `gave up waiting for ${what}`);
    await setTimeout(everyMs);
  }
}
