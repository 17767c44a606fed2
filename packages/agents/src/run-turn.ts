import { mkdir, mkdtemp, realpath, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type Exit, NotStarted, runCommand, wakeVariables } from "@linear-inbox/command";
import { messageOf, type WakePayload } from "@linear-inbox/core";
import { type Agent, CLIENTS } from "./agent.js";
import type { Client, Start, Turn } from "./client.js";
import { clientEnv, commandEnv, sharedNames } from "./environment.js";
import { jsonLines } from "./json-lines.js";
import { reachOf } from "./reach.js";

interface TurnOptions extends Pick<Start, "dir" | "resume"> {
  signal: AbortSignal;
  timeoutMs: number;
  /** After each of the client's events. */
  onProgress(turn: Turn): void;
}

async function commandIn(
  scratch: string,
  agent: Agent,
  payload: WakePayload,
  options: TurnOptions,
): ReturnType<Client["command"]> {
  const [dir, temp] = [await realpath(options.dir), join(scratch, "t")];
  await mkdir(temp);
  const variables = wakeVariables(payload);
  const place = { dir, temp, scratch, env: { ...clientEnv(agent), ...variables, TMPDIR: scratch } };
  return CLIENTS[agent.name].command({
    ...place,
    reach: agent.sandbox ? reachOf(agent, agent.sandbox, place) : undefined,
    shared: [...sharedNames(agent), ...Object.keys(variables)],
    commandEnv: commandEnv(agent, temp),
    resume: options.resume,
    args: agent.args,
  });
}

function notStarted(error: unknown): never {
  throw new NotStarted(messageOf(error));
}

/** Starts the client once, with a temporary folder that lasts as long. */
export async function runTurn(
  agent: Agent,
  payload: WakePayload,
  options: TurnOptions,
): Promise<{ turn: Turn; exit: Exit }> {
  const { signal, timeoutMs, onProgress } = options;
  // The name is short, since the clients make sockets in there.
  const scratch = await mkdtemp(join(tmpdir(), "agent-")).then((path) => realpath(path), notStarted);
  try {
    const { args, env, cwd } = await commandIn(scratch, agent, payload, options).catch(notStarted);
    const turn: Turn = {};
    const onStdout = jsonLines((event) => onProgress(Object.assign(turn, CLIENTS[agent.name].read(event))));
    const argv = [agent.name, ...args];
    const exit = await runCommand({
      argv,
      cwd,
      env,
      input: payload.prompt,
      timeoutMs,
      signal,
      onStdout,
    });
    return { turn, exit };
  } finally {
    // A folder that the agent made read-only stays, and must not cost the answer.
    await rm(scratch, { recursive: true, force: true }).catch(() => {});
  }
}
