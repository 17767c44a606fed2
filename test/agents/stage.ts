import { chmodSync } from "node:fs";
import { shellWords } from "@linear-inbox/core";
import { stringify } from "smol-toml";
import { COMMAND, newSandbox } from "../support/command.js";
import { newSimulator } from "../support/simulator.js";
import { type Script, scriptedModel } from "./model.js";

/** A folder and a home in which both clients talk to a scripted model, and the command to a simulator. */
export async function newStage(script: Script) {
  const [simulator, model] = [await newSimulator(), await scriptedModel(script)];
  const sandbox = newSandbox();
  const { folder, env, write } = sandbox;
  chmodSync(
    write("bin/linear-inbox", `#!/bin/sh\nexec ${shellWords(process.execPath, COMMAND)} "$@"\n`),
    0o755,
  );
  Object.assign(env, {
    PATH: `${folder}/bin:${env.PATH}`,
    LINEAR_API_KEY: simulator.apiKey,
    ANTHROPIC_BASE_URL: model.url,
    ANTHROPIC_API_KEY: "for-the-scripted-model",
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    SCRIPTED_KEY: "for-the-scripted-model",
    CLAUDE_CODE_MAX_RETRIES: "0",
    ENABLE_TOOL_SEARCH: "false",
  });
  const provider = {
    name: "scripted",
    base_url: `${model.url}/v1`,
    wire_api: "responses",
    env_key: "SCRIPTED_KEY",
    request_max_retries: 0,
    stream_max_retries: 0,
  };
  const codexConfig = stringify({
    model: "scripted",
    model_provider: "scripted",
    analytics: { enabled: false },
    model_providers: { scripted: provider },
  });
  write("home/.codex/config.toml", codexConfig);

  return {
    ...sandbox,
    simulator,
    heard: model.heard,
    codexConfig,
    addToCodexConfig: (toml: string) => write("home/.codex/config.toml", `${codexConfig}\n${toml}`),
    /** Points a config that a user would have at the simulator. */
    useSimulator: (rest: object = {}) =>
      write("config.local.yaml", { sync: { linear: { api_url: simulator.url } }, ...rest }),
    /** What the key's owner has commented. */
    posted: () => simulator.comments.filter(({ user }) => user?.id === simulator.viewer.id),
    /** A client, to its end. */
    ask(prompt: string, program: string, ...args: string[]) {
      const { child, finished } = sandbox.spawn(program, args);
      child.stdin?.end(prompt);
      return finished;
    },
  };
}
