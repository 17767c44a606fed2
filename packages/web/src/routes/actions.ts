import { InboxError, type RunResult } from "@linear-inbox/core";
import type { Context } from "hono";
import { formOf } from "../form.js";
import type { Outcome } from "../outcomes.js";
import { link, type Site } from "../site.js";
import { count } from "../views/parts.js";

/** Does the work and redirects, so that a reload repeats nothing. */
async function act(c: Context, site: Site, back: string, work: () => Promise<Outcome[]>): Promise<Response> {
  const outcomes = await work().catch((error: unknown): Outcome[] => {
    if (!(error instanceof InboxError)) throw error;
    return [{ tone: "bad", text: error.message, fix: error.fix }];
  });
  return c.redirect(link(site, back, { done: site.outcomes.save(outcomes) }), 303);
}

function outcomeOf({ source, outcome, fetched, stored, dropped, error }: RunResult): Outcome {
  switch (outcome) {
    case "ok": {
      const counts = `${fetched} fetched, ${stored} stored, ${dropped} dropped`;
      return { tone: "good", text: `Synced ${source}: ${fetched + stored === 0 ? "nothing new" : counts}.` };
    }
    case "baseline":
      return {
        tone: "good",
        text: `Synced ${source}: baseline taken. What arrives from now on is stored.`,
        fix: "To import what came before, run `linear-inbox sync --since 3d`.",
      };
    case "busy":
      return { tone: "info", text: `Another run is polling ${source} right now.` };
    case "backing-off":
      return {
        tone: "warn",
        text: `Did not sync ${source}: it is backing off after a failure.`,
        fix: "“Sync anyway” does not wait.",
      };
    case "failed":
      // The source's panel, just below, gives the fix.
      return { tone: "bad", text: `Could not sync ${source}: ${error?.message}` };
  }
}

/** Only polls: a receiver may work for an hour, and belongs to whichever process wakes it. */
export async function syncNow(c: Context, site: Site): Promise<Response> {
  const form = await formOf(c);
  const options = { source: form.get("source") || undefined, force: form.has("force"), wake: false };
  return act(c, site, "/sources", async () => (await site.inbox.sync(options)).runs.map(outcomeOf));
}

export async function settleWake(c: Context, site: Site, how: "ack" | "retry"): Promise<Response> {
  const id = (await formOf(c)).get("id") ?? "";
  return act(c, site, "/consumers", async () => {
    const wake = await (how === "ack" ? site.inbox.ackWake(id) : site.inbox.retryWake(id));
    const text =
      how === "ack"
        ? `Acknowledged ${wake.id}${wake.state === "stopped" ? ", which stays stopped" : ""}.`
        : `${wake.id} will be offered again, as soon as the receiver of ${wake.consumer} is attached.`;
    return [{ tone: "good", text }];
  });
}

/** Only by a wake's id, and only while it is open: the page that was clicked may be old. */
export async function stopWake(c: Context, site: Site): Promise<Response> {
  const id = (await formOf(c)).get("id") ?? "";
  return act(c, site, "/consumers", async () => {
    const { wake } = await site.inbox.describeWake(id);
    if (wake.state !== "offered" && wake.state !== "delivered")
      return [{ tone: "info", text: `Nothing was stopped: ${wake.id} is ${wake.state} by now.` }];
    const { withdrawn } = await site.inbox.stopWake(wake.id);
    const also = withdrawn > 0 ? `, and withdrew ${count(withdrawn, "waiting record")}` : "";
    return [{ tone: "good", text: `Stopped ${wake.id}${also}.` }];
  });
}
