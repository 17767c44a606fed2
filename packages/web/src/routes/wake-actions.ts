import { InboxError } from "@linear-inbox/core";
import { type ConsumerStatus, isOpenState, type SeenWake } from "@linear-inbox/host";
import type { Context } from "hono";
import { formOf } from "../form.js";
import type { Outcome } from "../outcomes.js";
import { parseSeen } from "../seen.js";
import type { Site } from "../site.js";
import { count } from "../views/parts.js";
import { nameOf, wakePath } from "../views/wakes/wake-parts.js";
import { act } from "./actions.js";

type Inbox = Site["inbox"];
type Action = (inbox: Inbox, form: URLSearchParams) => Promise<Outcome[]>;

/** A program may send only `id`, and then acts on the wake as it stands. */
function wakeOf(form: URLSearchParams): { id: string; seen: SeenWake | undefined } {
  const seen = form.get("seen");
  return { id: form.get("id") ?? "", seen: seen === null ? undefined : parseSeen(seen) };
}

async function consumerOf(inbox: Inbox, wanted: string | null): Promise<ConsumerStatus | undefined> {
  return (await inbox.consumers()).find(({ name }) => name === wanted);
}

const MAX_NAMED = 10;

/** These wakes, each with its issues. */
async function named(inbox: Inbox, wakes: { id: string }[]): Promise<string> {
  const names = [];
  for (const { id } of wakes.slice(0, MAX_NAMED)) {
    // It may have left the log since the page was drawn.
    const details = await inbox.describeWake(id).catch(() => undefined);
    names.push(nameOf(details?.wake ?? { id }));
  }
  const more = wakes.length - names.length;
  return `${names.join("; ")}${more > 0 ? `; and ${more} more` : ""}`;
}

const ack: Action = async (inbox, form) => {
  const { id, seen } = wakeOf(form);
  const wake = await inbox.ackWake(id, { seen });
  const stays = wake.state === "stopped" ? ", which stays stopped" : "";
  return [{ tone: "good", text: `Acknowledged ${await named(inbox, [wake])}${stays}.` }];
};

function whenOffered(consumer: ConsumerStatus | undefined): string {
  if (!consumer) return "";
  const { name, following, pause, attached } = consumer;
  if (!following) return ` when following is on for ${name}`;
  if (pause) return ` at the next try, or when the pause of ${name} ends`;
  return attached ? "" : ` when a receiver is attached to ${name}`;
}

const retry: Action = async (inbox, form) => {
  const { id, seen } = wakeOf(form);
  const wake = await inbox.retryWake(id, { seen });
  const when = whenOffered(await consumerOf(inbox, wake.consumer));
  return [{ tone: "good", text: `${await named(inbox, [wake])} will be offered again${when}.` }];
};

const retryAll: Action = async (inbox, form) => {
  const only = (form.get("seen") ?? "").split(" ").map(parseSeen);
  const retried = await inbox.retryAllWakes({ only });
  const left = only.filter(({ id }) => !retried.some((wake) => wake.id === id));
  const outcomes: Outcome[] = [];
  if (retried.length > 0)
    outcomes.push({
      tone: "good",
      text: `${count(retried.length, "wake")} will be offered again: ${await named(inbox, retried)}.`,
    });
  if (left.length > 0) {
    outcomes.push({
      tone: "warn",
      text: `Did not retry ${await named(inbox, left)}.`,
      fix: "A wake is left alone if it has changed since it was shown, if a later turn on its issue has finished, or if its records were purged.",
    });
  }
  return outcomes;
};

/** Only by a wake's id. With no word of how it was shown, only while it is open. */
const stop: Action = async (inbox, form) => {
  const { id, seen } = wakeOf(form);
  const { wake } = await inbox.describeWake(id);
  if (!seen && !isOpenState(wake.state))
    return [{ tone: "info", text: `Nothing was stopped: ${nameOf(wake)} is ${wake.state} by now.` }];
  const upTo = form.has("upTo") ? Number(form.get("upTo")) : undefined;
  const { wakes, withdrawn } = await inbox.stopWake(wake.id, { seen: seen ?? wake, upTo });
  const stopped = [wake, ...wakes.filter((one) => one.id !== wake.id)];
  const also = withdrawn > 0 ? `, and withdrew ${count(withdrawn, "waiting record")}` : "";
  return [{ tone: "good", text: `Stopped ${await named(inbox, stopped)}${also}.` }];
};

/** A hold is known by its oldest record, so an old page cannot end a later one. */
const release: Action = async (inbox, form) => {
  const consumer = await consumerOf(inbox, form.get("consumer"));
  const held = consumer?.heldIssues.find(({ firstSeq }) => String(firstSeq) === form.get("firstSeq"));
  if (!consumer || !held) return [{ tone: "info", text: "Nothing was released: that hold has ended." }];
  const { released } = await inbox.releaseIssue(held.issueId, { consumer: consumer.name });
  return [{ tone: "good", text: `Released ${count(released, "record")} of ${held.issue}.` }];
};

/** Ends a pause, which is known by its start, and retries nothing. */
const resume: Action = async (inbox, form) => {
  const consumer = await consumerOf(inbox, form.get("consumer"));
  if (consumer?.pause?.since !== form.get("since"))
    return [{ tone: "info", text: "Nothing was resumed: that pause has ended." }];
  await inbox.retryAllWakes({ consumer: consumer.name, only: [] });
  return [{ tone: "good", text: `Resumed ${consumer.name}.` }];
};

/** Each is posted to `/wakes/` and its key. */
export const WAKE_ACTIONS = { ack, retry, "retry-all": retryAll, stop, release, resume };

export async function actOnWakes(c: Context, site: Site, action: Action): Promise<Response> {
  const form = await formOf(c);
  const back = form.get("back") === "wake" ? wakePath(form.get("id") ?? "") : "/consumers";
  return act(c, site, back, async () => {
    try {
      return await action(site.inbox, form);
    } catch (error) {
      // The wake still has that button.
      if (!(error instanceof InboxError && error.fix?.includes("linear-inbox wakes ack"))) throw error;
      return [{ tone: "bad", text: error.message, fix: "Press “Acknowledge” instead." }];
    }
  });
}
