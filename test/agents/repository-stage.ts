import { execFileSync, spawnSync } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { dirname, join } from "node:path";
import { buffer } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import { type AgentName, agentStage } from "./agent-stage.js";

/** Serves a bare repository to whoever has the password, and gives its URL with that in it. */
async function serve(remote: string, password: string): Promise<string> {
  const server = createServer(async (request, response) => {
    const { method, url = "", headers } = request;
    const input = await buffer(request);
    if (headers.authorization !== `Basic ${btoa(`bot:${password}`)}`)
      return response.writeHead(401, { "www-authenticate": "Basic" }).end();
    const [PATH_INFO, QUERY_STRING] = url.split("?");
    const env = {
      PATH: process.env.PATH,
      PATH_INFO,
      QUERY_STRING,
      GIT_PROJECT_ROOT: dirname(remote),
      GIT_HTTP_EXPORT_ALL: "1",
      REMOTE_USER: "bot",
      REQUEST_METHOD: method,
      CONTENT_TYPE: headers["content-type"],
    };
    const { stdout } = spawnSync("git", ["http-backend"], { env, input });
    const end = stdout.indexOf("\r\n\r\n");
    const type = /Content-Type: (.*)/.exec(stdout.toString("utf8", 0, end))?.[1] ?? "text/plain";
    return response.writeHead(200, { "content-type": type }).end(stdout.subarray(end + 4));
  });
  onTestFinished(() => void server.close().closeAllConnections());
  await once(server.listen(0, "127.0.0.1"), "listening");
  return `http://bot:${password}@127.0.0.1:${(server.address() as AddressInfo).port}/app.git`;
}

/** An agent whose repository has one commit, on main. */
export async function repositoryStage(agent: AgentName, password?: string) {
  const stage = await agentStage(agent);
  const { folder, env, write, configure } = stage;
  const [remote, seed] = [join(folder, "remotes/app.git"), dirname(write("seed/README.md", "Hello\n"))];
  const gitIn = (cwd: string, ...args: string[]): string =>
    execFileSync("git", args, { cwd, env, encoding: "utf8" }).trim();
  gitIn(seed, "init", "--quiet", "--initial-branch=main");
  gitIn(seed, "add", ".");
  gitIn(seed, "-c", "user.name=Ada", "-c", "user.email=ada@example.com", "commit", "--message=Begin the app");
  gitIn(seed, "clone", "--quiet", "--bare", ".", remote);
  const url = password ? await serve(remote, password) : remote;
  const publish = ["sh", "-c", 'echo "https://git.example/pull/$LINEAR_INBOX_ISSUE"'];
  const wake = { repository: { url, publish } };
  configure(wake);
  const git = (...args: string[]): string => gitIn(remote, ...args);
  return {
    ...stage,
    remote,
    /** For a daemon. */
    pollOften: () => configure(wake, { schedule: "1s" }),
    /** Runs in the remote. */
    git,
    branches: () => git("for-each-ref", "--format=%(refname:short)").split("\n"),
  };
}
