import type { Agent, Repositories } from "@linear-inbox/agents";
import { commandEnv, privatePaths, redact, type Settings, type WakeSettings } from "@linear-inbox/config";
import type { Finding, Receiver } from "@linear-inbox/core";

/** Only someone who has configured an agent pays for loading its code. */
export const load = () => import("@linear-inbox/agents");

function agentOf(settings: Settings, name: Agent["name"], wake: WakeSettings): Agent {
  const { agentArgs = [], sandbox = true, env = {} } = wake;
  return {
    name,
    args: agentArgs,
    workdir: wake.rules.workdir,
    sandbox: sandbox === true ? { read: [], write: [], hosts: [] } : sandbox,
    inherited: commandEnv(settings),
    env,
    privatePaths: privatePaths(settings),
  };
}

/** Undefined for a consumer with no `repository`. */
export async function repositoriesOf(
  settings: Settings,
  consumer: string,
): Promise<Repositories | undefined> {
  const wake = settings.consumers.get(consumer)?.wake;
  if (!wake?.agent || !wake.repository || wake.rules.workdir === undefined) return undefined;
  return {
    consumer,
    entries: wake.repository,
    workdir: wake.rules.workdir,
    cwd: wake.cwd ?? ".",
    env: (await load()).repositoryEnv(agentOf(settings, wake.agent, wake)),
    redact: (text) => redact(settings, text),
  };
}

export function agentReceiver(
  settings: Settings,
  name: Agent["name"],
  wake: WakeSettings,
  redact: (text: string) => string,
): Receiver {
  const call: Receiver["call"] = async (payload, given) => {
    const began = performance.now() - (wake.rules.timeoutMs - given.leftMs);
    const [agent, options] = [agentOf(settings, name, wake), { ...given, redact }];
    const { wakeAgent, wakeInRepository } = await load();
    const repositories = await repositoriesOf(settings, payload.consumer);
    if (!repositories) return wakeAgent(agent, payload, options);
    return wakeInRepository(agent, repositories, payload, { ...options, began });
  };
  const onLaneEnd: Receiver["onLaneEnd"] = async (end, signal) => {
    const repositories = await repositoriesOf(settings, end.consumer);
    if (repositories) await (await load()).endLane(repositories, end, signal);
  };
  return { kind: "command", call, ...(wake.repository && { onLaneEnd }) };
}

export async function checkAgents(settings: Settings): Promise<Finding[]> {
  const findings: Finding[] = [];
  for (const [consumer, { wake }] of settings.consumers) {
    if (!wake?.agent) continue;
    const problem = await (await load()).startProblem(agentOf(settings, wake.agent, wake));
    if (problem)
      findings.push({ ...problem, level: "error", message: `Consumer ${consumer}: ${problem.message}` });
    const repositories = await repositoriesOf(settings, consumer);
    for (const found of repositories ? await (await load()).checkRepositories(repositories) : [])
      findings.push({ ...found, message: `Consumer ${consumer}: ${found.message}` });
  }
  return findings;
}
