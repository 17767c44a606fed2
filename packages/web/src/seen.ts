import { InboxError, WAKE_STATES } from "@linear-inbox/core";
import type { SeenWake } from "@linear-inbox/host";

// A button's form says how its wake stood when the page was drawn, so that it cannot act on a later state.

export function seenField({ id, state, attempt, retrying }: SeenWake): string {
  return [id, state, attempt, retrying ? 1 : 0].join(".");
}

export function parseSeen(field: string): SeenWake {
  const [, id, name, attempt, retrying] = /^(\w+)\.(\w+)\.(\d{1,9})\.([01])$/.exec(field) ?? [];
  const state = WAKE_STATES.find((known) => known === name);
  if (id && state) return { id, state, attempt: Number(attempt), retrying: retrying === "1" };
  throw new InboxError("usage", "the form does not say how the wake was shown", {
    fix: "Nothing was done. Reload the page, and try again.",
  });
}
