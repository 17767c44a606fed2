import type { Agent } from "@linear-inbox/agents";
import { commandEnv, privatePaths, type Settings, type WakeSettings } from "@linear-inbox/config";
import type { Finding, Receiver } from "@linear-inbox/core";

/** Only someone who has configured an agent pays for loading its code. */
const load = () => import("@linear-inbox/agents");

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

export function agentReceiver(
  settings: Settings,
  name: Agent["name"],
  wake: WakeSettings,
  redact: (text: string) => string,
): Receiver {
  return {
    kind: "command",
    call: async (payload, options) =>
      (await load()).wakeAgent(agentOf(settings, name, wake), payload, { ...options, redact }),
  };
}

export async function checkAgents(settings: Settings): Promise<Finding[]> {
  const findings: Finding[] = [];
  for (const [consumer, { wake }] of settings.consumers) {
    if (!wake?.agent) continue;
    const problem = await (await load()).startProblem(agentOf(settings, wake.agent, wake));
    if (problem)
      findings.push({ ...problem, level: "error", message: `Consumer ${consumer}: ${problem.message}` });
  }
  return findings;
}
