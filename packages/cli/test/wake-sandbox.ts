import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Client, type ClientOptions } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { expect, onTestFinished } from "vitest";
import { COMMAND, newSandbox } from "../../../test/support/command.js";
import { newSimulator } from "../../../test/support/simulator.js";

type Json = ReturnType<typeof JSON.parse>;

/** A receiver that adds each wake to `wakes.jsonl`, and then runs `then`. */
export const logging = (then = "true") => ({
  exec: ["sh", "-c", `cat >> wakes.jsonl; ${then}`],
  coalesce: "0s",
});

export const mcpCoder = { coder: { wake: { mcp: true, coalesce: "0s" } } };

/** The built command on a simulated Linear, with the baseline taken. */
export async function wakeSandbox(consumers: object, linear: object = {}) {
  const simulator = await newSimulator();
  const sandbox = newSandbox();
  sandbox.configure(simulator, linear, { consumers });
  expect(await sandbox.run("sync")).toMatchObject({ code: 0 });

  function read(name: string): string {
    const path = join(sandbox.folder, name);
    return existsSync(path) ? readFileSync(path, "utf8") : "";
  }

  /** Starts `mcp` under the SDK's client. */
  async function connect(flags: string[] = [], options?: ClientOptions, name = "test") {
    const client = new Client({ name, version: "1" }, options);
    const pushes: Json[] = [];
    client.fallbackNotificationHandler = async (notification) => void pushes.push(notification);
    const transport = new StdioClientTransport({
      command: process.execPath,
      args: [COMMAND, "mcp", ...flags],
      cwd: sandbox.folder,
      env: sandbox.env as Record<string, string>,
    });
    onTestFinished(() => client.close());
    await client.connect(transport);

    async function call(
      name: string,
      args: Record<string, unknown> = {},
      signal?: AbortSignal,
    ): Promise<Json> {
      const { content, structuredContent, isError } = await client.callTool(
        { name, arguments: args },
        { signal },
      );
      return { ...(structuredContent as object), text: (content as Json)[0].text, isError };
    }
    return { client, call, pushes, pid: transport.pid as number };
  }

  return {
    ...sandbox,
    simulator,
    read,
    connect,
    /** Comments, each later than the one before. */
    say(...bodies: string[]): void {
      for (const body of bodies) {
        simulator.advance(10);
        simulator.comment({ body });
      }
    },
    /** The comments' texts in each wake that a `logging` receiver got. */
    logged: (): string[][] =>
      read("wakes.jsonl")
        .split("\n")
        .slice(0, -1)
        .map((line) => JSON.parse(line).records.map(({ data }: Json) => data.comment.body)),
    states: async (consumer = "coder"): Promise<string[]> =>
      (await sandbox.run(`wakes --json --consumer ${consumer}`)).json.wakes.map(({ state }: Json) => state),
  };
}

/** The same with a lane for each issue. */
export async function laneSandbox(wake: object) {
  const sandbox = await wakeSandbox({ coder: { wake: { per: "issue", coalesce: "0s", ...wake } } });
  const { simulator } = sandbox;
  const issues = new Map<string, ReturnType<typeof simulator.addIssue>>();
  /** Comments on the issue with this title, and gives its identifier. */
  function sayOn(title: string, body = "Hello"): string {
    const issue = issues.get(title) ?? simulator.addIssue({ title });
    issues.set(title, issue);
    simulator.advance(10);
    simulator.comment({ issue, body });
    return issue.identifier;
  }
  return { ...sandbox, sayOn };
}
