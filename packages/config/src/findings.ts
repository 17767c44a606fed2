import { accessSync, constants, statSync } from "node:fs";
import { delimiter, dirname, resolve } from "node:path";
import { compileGlobs, type Finding, toFault } from "@linear-inbox/core";
import { proxyFindings } from "@linear-inbox/network";
import type { WakeSettings } from "./consumers.js";
import { readInstructions } from "./instructions.js";
import { SIGNING_SECRET_FIX } from "./schema/wake.js";
import type { Settings } from "./settings.js";

/** The least that Standard Webhooks asks for. */
const MIN_SECRET_BYTES = 24;

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

function checkProgram(subject: string, program: string, cwd = ".", path = process.env.PATH ?? ""): Finding[] {
  const folders = program.includes("/") ? [""] : path.split(delimiter);
  if (folders.some((folder) => isExecutable(resolve(cwd, folder, program)))) return [];
  const fix = "Install it, make it executable, or give its full path in exec.";
  return [{ level: "warn", message: `${subject}: the program ${program} cannot be found`, fix }];
}

/** Such an `exec` starts a coding agent as `agent` does, but with no sandbox of ours. */
function checkBareAgent(consumer: string, [program, ...args]: readonly string[]): Finding[] {
  const resumes = program === "claude" ? "--continue" : program === "codex" && "--last";
  if (!resumes || !args.includes(resumes)) return [];
  const message = `Consumer ${consumer}: exec gives ${program} your environment, and does not confine it to its folder`;
  const fix = `Replace exec and input with \`agent: ${program}\`. Each issue keeps its folder and its conversation.`;
  return [{ level: "warn", message, fix }];
}

function checkInstructions(consumer: string, wake: WakeSettings | undefined): Finding[] {
  try {
    if (wake) readInstructions(wake);
    return [];
  } catch (error) {
    const { message, fix } = toFault(error, "config");
    return [{ level: "error", message: `Consumer ${consumer}: ${message}`, fix }];
  }
}

function checkSigningSecret(consumer: string, secret: string): Finding[] {
  if (Buffer.from(secret.replace(/^whsec_/, ""), "base64").length >= MIN_SECRET_BYTES) return [];
  const message = `Consumer ${consumer}: wake.http.secret has fewer than ${MIN_SECRET_BYTES} bytes, so a wake is easier to forge`;
  return [{ level: "warn", message, fix: SIGNING_SECRET_FIX }];
}

function checkConsumers({ consumers, sources, idleSources }: Settings): Finding[] {
  const names = [...sources, ...idleSources].map(({ name }) => name);
  return [...consumers].flatMap(([name, { wake, match }]) => [
    ...(wake?.exec?.[0] ? checkProgram(`Consumer ${name}`, wake.exec[0], wake.cwd, wake.env?.PATH) : []),
    ...checkBareAgent(name, wake?.exec ?? []),
    ...checkInstructions(name, wake),
    ...(wake?.http ? checkSigningSecret(name, wake.http.secret) : []),
    ...(match.sources ?? [])
      .filter((glob) => compileGlobs([glob])(names) === undefined)
      .map(
        (glob): Finding => ({
          level: "warn",
          message: `Consumer ${name}: "${glob}" in match.sources matches no source`,
          fix: `The sources are: ${names.join(", ")}.`,
        }),
      ),
  ]);
}

/** A further account that names no key of its own gets the first one's. */
function checkSharedKeys({ sources, accounts }: Settings): Finding[] {
  const variableOf = (name: string): string | undefined => accounts.get(name)?.keyVariable;
  return sources.flatMap(({ name }, at): Finding[] => {
    const variable = variableOf(name);
    const earlier = variable && sources.slice(0, at).find((one) => variableOf(one.name) === variable);
    if (!earlier) return [];
    const message = `Sources ${earlier.name} and ${name} both use ${variable}, so each stores what both select`;
    const fix = `If ${name} is another account, give it its own api_key. If not, keep their types or filters apart.`;
    return [{ level: "warn", message, fix }];
  });
}

export function webhooksOff({ accounts }: Settings): Finding[] {
  return [...accounts].flatMap(([name, { webhookProblem: problem }]): Finding[] => {
    const message = `The webhook of ${name} is off, and polling goes on: ${problem?.message}`;
    return problem ? [{ level: "warn", message, fix: problem.fix }] : [];
  });
}

/** What is valid in the config, and yet will not work. */
export function configFindings(settings: Settings): Finding[] {
  const { file, web, accounts } = settings;
  const page: Finding[] = web?.problem
    ? [{ level: "warn", message: `The page is not served: ${web.problem.message}`, fix: web.problem.fix }]
    : [];
  return [
    ...proxyFindings(),
    ...checkSharedKeys(settings),
    ...webhooksOff(settings),
    ...page,
    ...[...accounts].flatMap(([name, { condenser }]) =>
      condenser ? checkProgram(`Source ${name}`, condenser, file && dirname(file)) : [],
    ),
    ...checkConsumers(settings),
  ];
}
