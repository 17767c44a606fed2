// Gets one wake's prompt on standard input, and runs Claude Code with Linear's tools and no others.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";

/** Exit 75 says that nothing was done, so the wake is offered again. */
function tryLater(why) {
  console.error(why);
  process.exit(75);
}

let servers;
try {
  servers = execFileSync("linear-inbox", ["mcp-config", "json", "--only", "linear"], { encoding: "utf8" });
} catch (error) {
  tryLater(error.message);
}

// `--allowedTools` only approves in advance. It is `--tools ""` that takes the shell and the files away.
const tools = [
  "--tools",
  "",
  "--strict-mcp-config",
  "--mcp-config",
  servers,
  "--allowedTools",
  "mcp__linear",
];
const claude = spawn("claude", ["-p", "--output-format", "stream-json", "--verbose", ...tools], {
  stdio: ["inherit", "pipe", "inherit"],
});
claude.on("error", (error) => tryLater(`claude did not start: ${error.message}`));
const closed = once(claude, "close");

for await (const line of createInterface({ input: claude.stdout })) {
  const event = JSON.parse(line);
  if (event.type === "result") console.log(event.result);
  if (event.subtype !== "init") continue;
  // Claude Code would go on without the server, and exit 0.
  const { status = "missing" } = event.mcp_servers.find(({ name }) => name === "linear") ?? {};
  if (status !== "connected") {
    claude.kill("SIGKILL");
    tryLater(`Linear's MCP server did not start: ${status}`);
  }
}
const [code] = await closed;
process.exitCode = code ?? 1;
