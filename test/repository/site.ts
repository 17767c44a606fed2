// The command, a simulated Linear and a bare repository. The client is a script that runs the test's shell code.
import { execFileSync } from "node:child_process";
import { chmodSync, existsSync, mkdirSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, vi } from "vitest";
import { newSandbox } from "../support/command.js";
import { newSimulator } from "../support/simulator.js";

vi.setConfig({ testTimeout: 120_000 });

const CLIENT = `#!/bin/sh
unset GIT_DIR
cat > "$SITE/prompt"
echo "$LINEAR_INBOX_ISSUE" >> "$SITE/turns"
. "$SITE/turn.sh" >&2
echo '{"type":"assistant","session_id":"one","message":{"content":[{"type":"text"}]}}'
printf '{"type":"result","subtype":"success","is_error":false,"result":"%s"}\\n' "\${ANSWER:-Done.}"
`;

export const PUBLISH = [
  "sh",
  "-c",
  'echo "$LINEAR_INBOX_BRANCH" >> published; echo "https://example.com/$LINEAR_INBOX_ISSUE"',
];

/** Shell code that waits, the first time that it runs, until it is ended. */
export const HANG_ONCE = `[ -e "$SITE/hung" ] || { touch "$SITE/hung"; sleep 100; }`;

export const until = (check: () => unknown) =>
  vi.waitFor(async () => expect(await check()).toBeTruthy(), { timeout: 60_000, interval: 50 });

export async function newSite(entry: object = {}, wake: object = {}) {
  const box = newSandbox();
  const sim = await newSimulator();
  const path = (...names: string[]) => join(box.folder, ...names);
  const read = (name: string) => (existsSync(path(name)) ? readFileSync(path(name), "utf8") : "");
  const script = (name: string, text: string) => chmodSync(box.write(name, text), 0o755);
  Object.assign(box.env, {
    SITE: box.folder,
    PATH: `${path("bin")}:${box.env.PATH}`,
    GIT_CONFIG_NOSYSTEM: "1",
  });
  const names = { GIT_AUTHOR_NAME: "Pat", GIT_COMMITTER_NAME: "Pat", EMAIL: "pat@example.com" };
  const sh = (code: string, cwd = box.folder) =>
    execFileSync("sh", ["-ec", code], {
      cwd,
      env: { ...box.env, ...names },
      encoding: "utf8",
      stdio: "pipe",
    }).trim();

  mkdirSync(path("home"));
  script("bin/claude", CLIENT);
  // A person's push, which a turn can make too.
  script(
    "bin/person",
    `#!/bin/sh -e
export GIT_AUTHOR_NAME=Pat GIT_COMMITTER_NAME=Pat EMAIL=pat@example.com
cd "$SITE/person"; git fetch -q; git checkout -qB "$1" "origin/$1" || git checkout -qB "$1"
eval "$2"; git add -A; git commit -qm "By Pat"; git push -q origin "$1"`,
  );
  sh("git init -q --bare -b main remote.git; git clone -q remote.git person; person main 'seq 9 > a.txt'");
  const configure = (repository: object, more: object = wake) =>
    box.configure(
      sim,
      { schedule: "1s" },
      {
        database: path("inbox.db"),
        consumers: {
          coder: {
            wake: {
              agent: "claude",
              sandbox: false,
              coalesce: "0s",
              shutdown_grace: "0s",
              repository,
              ...more,
            },
          },
        },
      },
    );
  configure({ url: path("remote.git"), publish: PUBLISH, ...entry });

  async function sync() {
    const { code, stdout, stderr } = await box.run("sync --force --json");
    expect(stdout, `exit ${code}: ${stderr}`).toContain('"wakes"');
    return JSON.parse(stdout).wakes;
  }
  await sync();
  const willRun = (code: string) => box.write("turn.sh", code);
  const assign = (fields: object = {}) => {
    const issue = sim.addIssue({ title: "Fix the login", ...fields });
    sim.assign({ issue });
    return issue;
  };
  const remote = (args: string) => sh(`git --git-dir=remote.git ${args}`);
  const branches = () =>
    remote("branch --format='%(refname:short)'")
      .split("\n")
      .filter((name) => name !== "main");
  return {
    ...box,
    sim,
    path,
    read,
    script,
    sh,
    configure,
    sync,
    willRun,
    assign,
    remote,
    branches,
    /** Assigns a new issue, on which the agent runs `code`. */
    async first(code: string, fields?: object) {
      willRun(code);
      const issue = assign(fields);
      await sync();
      return issue;
    },
    followUp(issue, code: string) {
      willRun(code);
      sim.mention({ issue });
      return sync();
    },
    /** The authors of a branch's own commits, oldest first. */
    authors: (branch = branches()[0]) =>
      remote(`log --reverse --topo-order --format=%an 'main..${branch}'`).split("\n"),
    files: (branch = branches()[0]) => remote(`ls-tree -r --name-only '${branch}'`).split("\n"),
    show: (file: string) => remote(`show '${branches()[0]}:${file}'`),
    folders: () =>
      readdirSync(path("work"))
        .filter((name) => !name.startsWith("."))
        .map((name) => path("work", name)),
    turns: () => read("turns").split("\n").length - 1,
    answers: () => sim.comments.filter(({ user }) => user === sim.viewer).map(({ body }) => body),
    reviews: () => sim.stateChanges.filter(({ to }) => to === "In Review").length,
    problems: async () =>
      (await box.run("status --json")).json.consumers.flatMap(({ findings }) =>
        findings.map(({ problem }) => problem),
      ),
  };
}
