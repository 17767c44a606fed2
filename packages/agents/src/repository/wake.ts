import { basename } from "node:path";
import { NotStarted } from "@linear-inbox/command";
import { cutAnswer, linkAbort, messageOf, type Receipt, SECOND, type WakePayload } from "@linear-inbox/core";
import type { Agent } from "../agent.js";
import { type WakeOptions, wakeAgent } from "../wake-agent.js";
import { deliver, markTold } from "./deliver.js";
import type { Repositories } from "./entry.js";
import { keptIn } from "./files.js";
import { SetupError } from "./folder.js";
import { madeNow } from "./history.js";
import { withLock } from "./lock.js";
import { isAnswered, NoContext, type Opened, openLane } from "./open-lane.js";
import { RemoteError } from "./remote-git.js";
import { code, folderNote, NO_REPOSITORY } from "./wording.js";

/** `began` is when the wake did, as a time of `performance.now()`. */
type Options = WakeOptions & { began: number };

/** A push is given up this long before the wake's timeout, which would cost the answer. */
const SPARE_MS = 5 * SECOND;
/** With the notes, this is within the limit of a reply. */
const MAX_ANSWER_LENGTH = 45_000;

function unopened(error: unknown, { redact }: Options): Receipt {
  const cause = redact(messageOf(error));
  if (error instanceof NoContext)
    return { state: "unavailable", error: `the issue's branch is not known: ${cause}` };
  if (error instanceof RemoteError || error instanceof NotStarted)
    return { state: "unavailable", error: cause };
  const what =
    error instanceof SetupError ? "the repository's setup failed" : "the lane's folder cannot be made ready";
  return { state: "uncertain", error: `${what}: ${cause}`, comment: `The agent did not start: ${what}.` };
}

/** Commits, pushes and publishes a finished turn, and adds the outcome to its receipt. */
async function finish(
  { lane, entry }: Opened,
  receipt: Receipt,
  deadline: number,
  options: Options,
): Promise<Receipt> {
  const { head, merging, conflicts, leftOver, toPush, toTell, wake } = lane.state;
  const late = AbortSignal.timeout(Math.max(Math.round(deadline - performance.now() - SPARE_MS), 0));
  const link = linkAbort(options.signal, late);
  lane.signal = link.signal;
  const notes = await deliver(lane, entry).finally(link.release);
  if (options.signal.aborted) {
    // It may be a stop, so nothing of this turn is left for the upkeep to push or publish. A further attempt does both.
    const undone = lane.state.toPush
      ? { head, merging, conflicts, leftOver, toPush }
      : lane.state.toPublish && { toPublish: undefined, sent: lane.state.head };
    lane.save({ ...(undone && { ...undone, toTell }), toCommit: undefined, failure: undefined });
    return receipt;
  }
  markTold(lane);
  const {
    branch,
    wake: { hasPushed, news },
    toCommit,
  } = lane.state;
  if (hasPushed && !toCommit && !lane.state.toPush) notes.unshift(`Pushed to ${code(branch)}.`);
  const note = options.redact(notes.join(" "));
  const output = { stdout: "", stderr: "", ...receipt.output };
  return {
    ...receipt,
    ...(note && { output: { ...output, stdout: `${output.stdout}\n\n${note}`.trim() } }),
    ...(note && options.postsReply && { reply: `${wake.finished?.answer ?? ""}\n\n${note}`.trim() }),
    ...(news?.link && { links: [{ url: news.link }] }),
    ...(news?.moveTo && { moveTo: news.moveTo }),
  };
}

async function work(
  agent: Agent,
  repositories: Repositories,
  payload: WakePayload,
  options: Options & { name: string; deadline: number },
): Promise<Receipt> {
  const { deadline, postsReply, redact, signal } = options;
  const turn = (given: Agent, note: string): Promise<Receipt> =>
    wakeAgent(
      given,
      { ...payload, prompt: `${note}\n\n${payload.prompt}` },
      { ...options, leftMs: deadline - performance.now() },
    );
  let opened: Opened | undefined;
  try {
    opened = await openLane(repositories, { ...options, payload });
  } catch (error) {
    return unopened(error, options);
  }
  if (!opened) return turn(agent, NO_REPOSITORY);

  const { lane, isStale } = opened;
  const { wake, issue, sent, head } = lane.state;
  if (wake.finished && isAnswered(lane, payload)) {
    lane.save({ toCommit: wake.finished.commit, ...(sent === head && { toPush: true }) });
    return finish(
      opened,
      { state: "consumed", reply: postsReply ? wake.finished.answer : undefined },
      deadline,
      options,
    );
  }

  // From here on the files are this turn's, which may yet be stopped.
  lane.save({ toCommit: undefined, wake: { ...wake, finished: undefined } });
  const sandbox = agent.sandbox && {
    ...agent.sandbox,
    read: [...agent.sandbox.read, lane.gitDir, lane.sharedObjects],
  };
  const receipt = await turn({ ...agent, sandbox }, folderNote(lane.state, isStale)).finally(() =>
    lane.writeGitFile().catch(() => {}),
  );
  if (receipt.state !== "consumed" || signal.aborted) return receipt;
  const subject = [issue.identifier, issue.title].filter(Boolean).join(": ");
  const commit = madeNow(`${subject}\n\n${issue.url}`.trim());
  const answer = cutAnswer(redact(receipt.reply ?? ""), MAX_ANSWER_LENGTH);
  lane.save({
    toCommit: commit,
    wake: { ...lane.state.wake, finished: { seq: payload.records.at(-1)?.seq ?? 0, answer, commit } },
  });
  return finish(opened, receipt, deadline, options);
}

/** Gives a wake to the agent in a checkout of its issue's repository, and pushes what it changed. */
export function wakeInRepository(
  agent: Agent,
  repositories: Repositories,
  payload: WakePayload,
  options: Options,
): Promise<Receipt> {
  const deadline = performance.now() + options.leftMs;
  if (payload.lane.dir === undefined) throw new Error("an agent's lane has no folder");
  const name = basename(payload.lane.dir);
  return withLock(keptIn(repositories.workdir, "locks", name), options.signal, () =>
    work(agent, repositories, payload, { ...options, name, deadline }),
  );
}
