import { baselineAdvice, InboxError, type RunResult } from "@linear-inbox/core";
import type { Context } from "hono";
import { formOf } from "../form.js";
import type { Outcome } from "../outcomes.js";
import { link, type Site } from "../site.js";
import { faultId, pollingId, workingId } from "../views/sources.js";

/** Does the work and redirects, so that a reload repeats nothing. */
export async function act(
  c: Context,
  site: Site,
  back: string,
  work: () => Promise<Outcome[]>,
): Promise<Response> {
  const outcomes = await work().catch((error: unknown): Outcome[] => {
    if (!(error instanceof InboxError)) throw error;
    return [{ tone: "bad", text: error.message, fix: error.fix }];
  });
  return c.redirect(link(site, back, { done: site.outcomes.save(outcomes) }), 303);
}

function outcomeOf(run: RunResult): Outcome {
  const { source, outcome, fetched, stored, dropped, error } = run;
  switch (outcome) {
    case "ok": {
      const counts = `${fetched} fetched, ${stored} stored, ${dropped} dropped`;
      return {
        tone: "good",
        text: `Synced ${source}: ${fetched + stored === 0 ? "nothing new" : counts}.`,
        lastsWhile: workingId(source),
      };
    }
    case "baseline":
      return {
        tone: "good",
        text: `Synced ${source}: baseline taken. What arrives from now on is stored.`,
        fix: baselineAdvice(run),
        lastsWhile: workingId(source),
      };
    case "busy":
      return {
        tone: "info",
        text: `Another run is polling ${source} right now.`,
        lastsWhile: pollingId(source),
      };
    case "backing-off":
      return {
        tone: "warn",
        text: `Did not sync ${source}: it is backing off after a failure.`,
        fix: "“Sync anyway” does not wait.",
        lastsWhile: faultId(source),
      };
    case "failed":
      // The source's panel, just below, gives the fix.
      return {
        tone: "bad",
        text: `Could not sync ${source}: ${error?.message}`,
        lastsWhile: faultId(source),
      };
  }
}

/** Only polls: a receiver may work for an hour, and belongs to whichever process wakes it. */
export async function syncNow(c: Context, site: Site): Promise<Response> {
  const form = await formOf(c);
  const source = form.get("source") || undefined;
  return act(c, site, "/sources", async () =>
    (await site.presses.sync(site.inbox, source, form.has("force"))).map(outcomeOf),
  );
}
