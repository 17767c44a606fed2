import { randomUUID } from "node:crypto";
import { formatDuration, type Stop } from "@linear-inbox/core";
import { stopsAmong } from "../mapping/index.js";
import { failed, needed, REPORT_FIX, type Verdict, warned } from "./report.js";
import type { Stage } from "./stage.js";
import type { TestRecord, Watch } from "./watcher.js";

/** What the teammate did, for later checks. A watch is missing if its action failed. */
export type Conversation = Record<
  "assigned" | "commented" | "mentioned" | "pair" | "replied" | "edited" | "outside",
  Watch | undefined
>;

interface Step {
  check: string;
  assumption: string;
  act(): Promise<void>;
  /** Picks the record that the action causes. */
  finds(record: TestRecord): boolean;
  /** What is wrong with that record, if anything. */
  fault?(record: TestRecord): string | false;
}

const isEvent = (event: TestRecord["event"]) => (record: TestRecord) => record.event === event;
const isComment = (id: string) => (record: TestRecord) => record.data.comment?.id === id;
const isMentionIn = (id: string) => (record: TestRecord) =>
  isComment(id)(record) && record.event === "mentioned";

async function checkStep({ report, watcher, waitMs }: Stage, step: Step): Promise<Watch | undefined> {
  let watch: Watch | undefined;
  await report.check(step.check, step.assumption, async () => {
    watch = await watcher.after(step.act, step.finds);
    const found = await watcher.waitFor(watch);
    if (!found)
      return failed(
        `nothing came within ${formatDuration(waitMs)}`,
        "Try a longer --wait. If that fails too, please report it.",
      );
    const fault = step.fault?.(found.record);
    return { ...(fault && failed(fault)), delayMs: found.delayMs };
  });
  return watch;
}

/** Before the issue is the agent's. Gives the watch for a comment outside the thread, which should not notify. */
async function checkThread(stage: Stage): Promise<Watch | undefined> {
  const { issue, watcher, agent } = stage;
  const [root, mention, reply, outside] = [randomUUID(), randomUUID(), randomUUID(), randomUUID()];
  const mentioned = await checkStep(stage, {
    check: "thread-mention",
    assumption: "A mention in a reply notifies someone who is not subscribed",
    async act() {
      await issue.comment(root, "A question");
      await issue.comment(mention, `${agent.user.url} is asked`, root);
    },
    finds: isMentionIn(mention),
  });
  let watch: Watch | undefined;
  await checkStep(stage, {
    check: "thread-reply",
    assumption: "A later reply in that thread notifies",
    async act() {
      needed(mentioned);
      watch = await watcher.after(() => issue.comment(outside, "Another matter"), isComment(outside));
      await issue.comment(reply, "One more question", root);
    },
    finds: isComment(reply),
  });
  return watch;
}

/** The teammate assigns, comments, mentions, replies and edits. */
export async function checkConversation(stage: Stage): Promise<Conversation> {
  const { report, issue, watcher, agent } = stage;
  const [root, mention, reply] = [randomUUID(), randomUUID(), randomUUID()];

  const outside = await checkThread(stage);
  const assigned = await checkStep(stage, {
    check: "assigned",
    assumption: agent.user.app ? "A delegation notifies an app" : "An assignment notifies",
    act: () => issue.assign(true),
    finds: isEvent("assigned"),
    fault: ({ obsolete }) => obsolete !== undefined && "the issue as polled is closed or someone else's",
  });
  const commented = await checkStep(stage, {
    check: "commented",
    assumption: "A comment on an assigned issue notifies",
    act: () => issue.comment(root, "A plain comment"),
    finds: isComment(root),
    fault: ({ event, content }) =>
      (event !== "commented" || !content.includes("A plain comment")) && "its record is not that comment",
  });
  const mentioned = await checkStep(stage, {
    check: "mentioned",
    assumption: "A mention in a comment notifies as a mention",
    act: () => issue.comment(mention, `${agent.user.url} is mentioned`),
    finds: isMentionIn(mention),
  });
  const pair =
    mentioned?.found &&
    watcher.add(mentioned, (record) => isComment(mention)(record) && record.data.notificationIds.length > 1);
  let edited: Watch | undefined;
  await report.check("edit", "The teammate can edit a comment", async () => {
    const edit = () => issue.edit(root, `A plain comment, now for ${agent.user.url}`);
    edited = await watcher.after(edit, isMentionIn(root));
  });
  const replied = await checkStep(stage, {
    check: "replied",
    assumption: "A reply notifies, and names its thread",
    act: () => issue.comment(reply, "A second comment in this thread", root),
    finds: isComment(reply),
    fault: ({ event, data }) =>
      (event !== "replied" || data.comment?.parentId !== root) && "it names no thread",
  });
  return { assigned, commented, mentioned, pair, replied, edited, outside };
}

/** The teammate says stop, completes the issue, takes it away, gives it back and cancels it. */
export async function checkStops(stage: Stage): Promise<void> {
  const { issue, agent } = stage;
  const stop = randomUUID();
  const isNoStop = (kind: Stop["kind"]) => (record: TestRecord) =>
    stopsAmong([record], [kind], agent.user.id).length === 0 && "the issue as polled does not show it";
  const isClosedAs = (type: string) => (record: TestRecord) =>
    record.event === "closed" && record.data.issue?.state?.type === type;

  await checkStep(stage, {
    check: "stop-comment",
    assumption: 'A mention with the word "stop" is read as a stop',
    act: () => issue.comment(stop, `${agent.user.url} stop`),
    finds: isComment(stop),
    fault: ({ asksToStop }) => !asksToStop && "Linear writes the mention in a form that is not recognised",
  });
  await checkStep(stage, {
    check: "completed",
    assumption: "Completing an issue notifies",
    act: () => issue.moveTo("completed"),
    finds: isClosedAs("completed"),
  });
  await checkStep(stage, {
    check: "unassigned",
    assumption: "Taking an issue away notifies",
    act: () => issue.moveTo("unstarted").then(() => issue.assign(false)),
    finds: isEvent("unassigned"),
    fault: isNoStop("unassigned"),
  });
  await checkStep(stage, {
    check: "reassigned",
    assumption: "Giving it back notifies again",
    act: () => issue.assign(true),
    finds: isEvent("assigned"),
  });
  await checkStep(stage, {
    check: "canceled",
    assumption: "Cancelling an issue notifies",
    act: () => issue.moveTo("canceled"),
    finds: isClosedAs("canceled"),
  });
}

/** These may never come, so they are waited for last, when most of their time has passed. */
export async function checkLateArrivals(
  { report, watcher, settings }: Stage,
  { pair, edited, outside }: Conversation,
): Promise<void> {
  async function arrival(watch: Watch | undefined, otherwise: Verdict): Promise<Verdict> {
    const found = await watcher.waitFor(needed(watch));
    return found ? { delayMs: found.delayMs } : otherwise;
  }

  await report.check(
    "mention-pair",
    "A mention also notifies as a comment, and the two make one record",
    () => arrival(pair, warned("only the mention came, which does no harm", REPORT_FIX)),
  );
  await report.check("mention-by-edit", "A mention that an edit adds notifies", () =>
    arrival(edited, warned("nothing came", "Tell the team to mention the agent in a new comment.")),
  );
  await report.check("thread-only", "A mention in a reply subscribes to that thread only", async () =>
    needed(outside).found
      ? warned("a comment elsewhere notified too, which does no harm", REPORT_FIX)
      : undefined,
  );
  await report.check("overlap", "Notifications become visible well within `overlap`", async () => {
    const seen = watcher.watches.filter(({ found }) => found);
    needed(seen[0]);
    // Not the delay itself, which includes the time between two polls.
    const missingMs = Math.max(...seen.map((watch) => watch.missingMs));
    const delayMs = Math.max(...seen.map(({ found }) => found?.delayMs ?? 0));
    const fix = `Set overlap to at least ${formatDuration(4 * delayMs)}.`;
    if (missingMs > settings.overlapMs) return { ...failed("one came later", fix), delayMs };
    return { ...(missingMs > settings.overlapMs / 2 && warned("one took over half of it", fix)), delayMs };
  });
}
