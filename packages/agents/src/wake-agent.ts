import { describeExit, type Exit, keptOutput, NotStarted, plain } from "@linear-inbox/command";
import { DAY, type Receipt, type Receiver, type WakePayload } from "@linear-inbox/core";
import { type Agent, CLIENTS } from "./agent.js";
import type { Start, Turn } from "./client.js";
import { conversationFile, readConversation, saveConversation, usageSince } from "./conversation.js";
import { runTurn } from "./run-turn.js";
import { startProblem } from "./start-problem.js";

export type WakeOptions = Parameters<Receiver["call"]>[1] & { redact(text: string): string };

/** No allowance of either client takes longer to come back. */
const MAX_WAIT_MS = 31 * DAY;

function receiptOf(turn: Turn, exit: Exit, { signal, postsReply, redact }: WakeOptions): Receipt {
  const { answer = "", failure, usage, resetsAt = 0 } = turn;
  const kept = keptOutput({ stdout: answer, stderr: exit.stderr }, redact);
  const output = usage ? { stdout: "", stderr: "", ...kept, usage } : kept;
  if (turn.finished && exit.code === 0)
    return { state: "consumed", output, reply: postsReply ? plain(answer) : undefined };

  const said = redact(plain(failure?.message ?? exit.stderr)).trim();
  const error = describeExit({ ...exit, stderr: said || "it ended before its turn did" });
  // A client that gives up before it has asked the model, as over a wrong argument, names no failure.
  const didNothing = failure ? failure.outage && !turn.usedTool : Boolean(exit.code) && !turn.answered;
  if (!didNothing || signal.aborted) return { state: "uncertain", error, output };
  const waitMs = Math.min(resetsAt - Date.now(), MAX_WAIT_MS);
  return { state: "unavailable", error, output, retryAfterMs: waitMs > 0 ? waitMs : undefined };
}

/** Gives a wake to the agent, in its lane's folder and conversation. */
export async function wakeAgent(agent: Agent, payload: WakePayload, options: WakeOptions): Promise<Receipt> {
  const { signal, leftMs } = options;
  const deadline = performance.now() + leftMs;
  const { dir } = payload.lane;
  if (dir === undefined) throw new Error("an agent's lane has no folder");
  const problem = await startProblem(agent);
  if (problem) return { state: "unavailable", error: `${problem.message}. ${problem.fix}` };

  const file = conversationFile(dir, agent.name);
  const known = readConversation(file);
  let savedId = known?.id;
  // A new conversation takes the old one's place only once the model has accepted it.
  const onProgress = ({ conversation: id, answered }: Turn): void => {
    if (!id || !answered || id === savedId) return;
    saveConversation(file, { id });
    savedId = id;
  };
  const run = (resume: Start["resume"]): ReturnType<typeof runTurn> =>
    runTurn(agent, payload, { dir, resume, signal, timeoutMs: deadline - performance.now(), onProgress });

  try {
    // Earlier work with no file was done by `exec`, or went on after this process had died.
    const resume = known ?? (payload.lane.turn > 1 || payload.resumed ? "latest" : undefined);
    let { turn, exit } = await run(resume);
    const refused = exit.code && !turn.answered && !turn.failure?.outage;
    if (resume && refused && !signal.aborted) ({ turn, exit } = await run(undefined));

    const { conversation: id, answered, usage: reported } = turn;
    if (!id || !answered || !reported) return receiptOf({ ...turn, usage: undefined }, exit, options);
    saveConversation(file, { id, usage: reported });
    const usage = usageSince(id === known?.id ? known.usage : undefined, reported, CLIENTS[agent.name]);
    return receiptOf({ ...turn, usage }, exit, options);
  } catch (error) {
    if (error instanceof NotStarted) return { state: "unavailable", error: error.message };
    throw error;
  }
}
