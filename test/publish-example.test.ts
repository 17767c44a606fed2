import { chmodSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { newSandbox } from "./support/command.js";
import { root } from "./support/user-project.js";

const PULL = "https://git.example/acme/app/pull/1";

/** Keeps the arguments of each `pr create`, one to a line. */
const GH = `#!/bin/sh
[ "$2" != "$DOWN" ] || exit 1
case $2 in
  list) [ ! -e created ] || echo ${PULL} ;;
  create) printf '%s\\n' "$GH_REPO" "$@" >>created; echo ${PULL} ;;
esac
`;

test("the example of publish opens one pull request, however often it runs or fails", async () => {
  const { spawn, write, folder, env } = newSandbox();
  chmodSync(write("bin/gh", GH), 0o755);
  const title = `--web "$(exit 1)" *`;
  Object.assign(env, {
    PATH: `${folder}/bin:${env.PATH}`,
    LINEAR_INBOX_REPOSITORY: "git@git.example:acme/app.git",
    LINEAR_INBOX_BRANCH: "eng-1-fix",
    LINEAR_INBOX_BASE: "main",
    LINEAR_INBOX_TITLE: title,
    LINEAR_INBOX_URL: "https://linear.example/ENG-1",
  });
  const publish = (DOWN: string) =>
    spawn(join(root, "examples/pull-request/publish.sh"), [], { env: { DOWN } }).finished;

  for (const down of ["create", "list", "", "list", ""])
    expect(await publish(down)).toMatchObject(
      down ? { code: 1, stdout: "" } : { code: 0, stdout: `${PULL}\n` },
    );
  expect(readFileSync(join(folder, "created"), "utf8").trim().split("\n")).toEqual([
    "git@git.example:acme/app.git",
    "pr",
    "create",
    "--head=eng-1-fix",
    "--base=main",
    `--title=${title}`,
    "--body=https://linear.example/ENG-1",
  ]);
});
