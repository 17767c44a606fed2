import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { messageOf, SECOND } from "@linear-inbox/core";
import { type Agent, CLIENTS } from "./agent.js";
import { clientEnv } from "./environment.js";
import { findProgram } from "./paths.js";

interface Problem {
  message: string;
  fix: string;
}

const TRIAL = ["--unshare-user", "--unshare-pid", "--unshare-net", "--ro-bind", "/", "/", "--proc", "/proc"];
const TRIAL_MS = 30 * SECOND;
const OR_GO_WITHOUT = "If this machine is itself the agent's sandbox, set wake.sandbox to false.";

async function sandboxProblem({ name }: Agent, PATH: string | undefined): Promise<Problem | undefined> {
  const cannot = (cause: string, fix: string): Problem => ({
    message: `the sandbox of ${name} cannot start: ${cause}`,
    fix: `${fix} ${OR_GO_WITHOUT}`,
  });
  if (process.platform === "darwin") return undefined;
  if (process.platform !== "linux") return cannot("it needs Linux or macOS", "On Windows, use WSL 2.");
  const missing = ["bwrap", ...CLIENTS[name].needs].filter((program) => !findProgram(program, PATH));
  if (missing.length > 0) {
    const packages = missing.join(" ").replace("bwrap", "bubblewrap");
    return cannot(
      `the PATH has no ${missing.join(" and no ")}`,
      `On Debian or Ubuntu: sudo apt install ${packages}.`,
    );
  }
  // A client finds this out only at the first command, when the model would answer that it cannot work.
  try {
    await promisify(execFile)("bwrap", [...TRIAL, "/bin/sh", "-c", ":"], {
      env: { PATH },
      timeout: TRIAL_MS,
    });
    return undefined;
  } catch (error) {
    const said = messageOf(error).trim().split("\n").at(-1);
    return cannot(
      `${said}`,
      "Let bubblewrap make user namespaces, which a container or AppArmor may forbid.",
    );
  }
}

/** Why the agent cannot be started on this machine, if it cannot. */
export async function startProblem(agent: Agent): Promise<Problem | undefined> {
  const { name, sandbox } = agent;
  const { PATH } = clientEnv(agent);
  if (!findProgram(name, PATH)) {
    const fix = `Install it, as with \`npm install -g ${CLIENTS[name].package}\`, and sign in to it.`;
    return { message: `the program ${name} is not on the PATH`, fix };
  }
  return sandbox ? sandboxProblem(agent, PATH) : undefined;
}
