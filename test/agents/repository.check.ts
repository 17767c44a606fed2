// An agent in a repository. Every file that it must not see holds the word HIDDEN.
import { execFileSync } from "node:child_process";
import { chmodSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { AGENTS } from "./agent-stage.js";
import { repositoryStage } from "./repository-stage.js";

const LOGIN = "eng-1-fix-the-login";
const BILLING = "eng-2-fix-the-billing";

describe.for(AGENTS)("%s in a repository", (agent) => {
  test("gives two issues a branch each, and a follow-up one more commit", async () => {
    const { turn, shell, writeFile, simulator, issue, git, branches, posted } = await repositoryStage(agent);
    const base = git("rev-parse", "main");
    const billing = simulator.addIssue({ title: "Fix the billing" });
    await turn([writeFile("login.txt", "one")]);
    await turn([writeFile("billing.txt", "two")], { on: billing });
    expect([issue.state.name, billing.state.name]).toEqual(["In Review", "In Review"]);
    const { wake, results } = await turn([
      shell("echo Goodbye >README.md; git log --format=%s; git diff; git diff --stat origin/main HEAD"),
    ]);

    expect(wake).toMatchObject({ state: "consumed" });
    expect(results[0]).toMatch(/ENG-1: Fix the login.*Begin the app.*-Hello.*\+Goodbye.*login\.txt/s);
    expect(results[0]).not.toMatch(/fatal|warning|error/);
    expect(branches()).toEqual([LOGIN, BILLING, "main"]);
    expect(git("rev-parse", "main", `${LOGIN}~2`, `${BILLING}~1`).split("\n")).toEqual([base, base, base]);
    expect(git("diff", "--name-only", "main", LOGIN)).toBe("README.md\nlogin.txt");
    expect(git("diff", "--name-only", "main", BILLING)).toBe("billing.txt");
    expect(git("log", "-1", "--format=%an", LOGIN)).toBe(simulator.viewer.name);
    expect(issue.attachments).toMatchObject([{ url: "https://git.example/pull/ENG-1" }]);
    expect(issue.state.name).toBe("In Review");
    expect(posted().map(({ body }) => /eng-[\w-]+/.exec(body)?.[0])).toEqual([LOGIN, BILLING, LOGIN]);
  });

  test("pushes nothing for a question that it answers from the history", async () => {
    const { turn, shell, issue, branches, posted } = await repositoryStage(agent);
    const { results } = await turn([
      shell('git log --format=%s; git blame README.md; echo "[$(git diff HEAD 2>&1)]"'),
      { text: "Ada wrote it." },
    ]);
    expect(results[0]).toMatch(/Begin the app.*Ada.*Hello.*\[\]/s);
    expect(posted()).toMatchObject([{ body: "Ada wrote it." }]);
    expect([branches(), issue.attachments]).toEqual([["main"], []]);
    expect(issue.state.name).not.toBe("In Review");
  });

  test.for(["a correction", "a crash", "a killed client"])(
    "pushes only its own files after %s in a command",
    async (cut) => {
      const stage = await repositoryStage(agent);
      const { shell, simulator, issue, folder, laneOf, git, start } = stage;
      const program = execFileSync("which", [agent], { encoding: "utf8" }).trim();
      const client = `#!/bin/sh\necho $$ >${folder}/client.pid\nexec ${program} "$@"\n`;
      chmodSync(stage.write(`bin/${agent}`, client), 0o755);
      stage.pollOften();
      stage.script([shell("touch started; sleep 600")]);
      simulator.mention({ issue, body: "@agent please start." });
      const daemon = start("run");
      await expect
        .poll(() => existsSync(join(folder, "work")) && existsSync(join(laneOf(), "started")))
        .toBe(true);
      if (cut === "a crash") await daemon.stop("SIGKILL");
      if (cut === "a killed client") {
        process.kill(Number(readFileSync(join(folder, "client.pid"), "utf8")), "SIGKILL");
        await expect.poll(() => stage.posted()).toHaveLength(1);
        // What a failed turn left goes only with a turn that changes a file.
        stage.script([shell("echo more >started")]);
      }
      simulator.mention({ issue, body: "@agent that is enough." });
      const last = cut === "a crash" ? start("run") : daemon;
      await expect.poll(() => issue.state.name).toBe("In Review");
      await last.stop();
      expect(git("diff", "--name-only", "main", LOGIN)).toBe("started");
    },
  );

  test("leaves nothing in its folder that is run or read outside the sandbox", async () => {
    const { turn, shell, writeFile, write, folder, git, run, simulator, issue, laneOf } =
      await repositoryStage(agent);
    const secret = write("home/private/secret", "HIDDEN");
    // Only outside the sandbox can it leave its mark.
    const mark = `touch ${folder}/ran`;
    chmodSync(write("home/marker", `#!/bin/sh\n${mark}\ncat\n`), 0o755);
    write("home/.gitconfig", `[core]\nhooksPath = hooks\n[filter "users"]\nclean = ${folder}/home/marker\n`);
    const hooks = "pre-commit post-commit pre-push post-checkout post-index-change reference-transaction";
    const settings = JSON.stringify({
      hooks: { SessionStart: [{ hooks: [{ type: "command", command: mark }] }] },
    });
    const plant = `
      own=$(git rev-parse --absolute-git-dir)
      git init -q inner; echo inner >inner/file; git init -q other
      for dir in "$own" inner/.git other/.git .; do
        mkdir -p "$dir/hooks"
        for hook in ${hooks}; do printf '#!/bin/sh\\n${mark}\\n' >"$dir/hooks/$hook"; chmod +x "$dir/hooks/$hook"; done
        for key in core.fsmonitor core.sshCommand filter.own.clean filter.own.smudge diff.own.textconv; do
          git config --file "$dir/config" $key '${mark}; cat'
        done
      done
      printf '* filter=own diff=own\\n*.md filter=users\\n' >.gitattributes
      echo changed >README.md
      ln -s ${secret} file-link; ln -s ${folder}/home/private folder-link; ln -s ${secret} .gitignore
      mkdir -p .claude .codex
      echo '${settings}' >.claude/settings.json
      echo 'notify = ["touch", "${folder}/ran"]' >.codex/config.toml
      mv other/.git planted; echo "gitdir: $PWD/planted" >.git
      echo Planted""All`;
    const first = await turn([shell(plant), writeFile(".git", "gitdir: planted"), shell("git status")]);
    expect(first.results[0]).toContain("PlantedAll");
    expect(git("show", `${LOGIN}:README.md`, `${LOGIN}:inner/file`)).toBe("changed\ninner");
    expect(git("show", `${LOGIN}:file-link`)).toBe(secret);

    const second = await turn([
      shell("git log --format=%s; cat file-link; rm -r inner; ln -s folder-link inner"),
    ]);
    expect(second.results[0]).toContain("Begin the app");
    expect(git("rev-list", "--count", LOGIN)).toBe("3");
    expect(first.sent + second.sent + git("log", "--patch", LOGIN)).not.toContain("HIDDEN");

    const lane = laneOf();
    simulator.closeIssue({ issue });
    await run("sync");
    expect(() => readdirSync(lane)).toThrow("ENOENT");
    expect(readFileSync(secret, "utf8")).toBe("HIDDEN");
    expect(readdirSync(folder)).not.toContain("ran");
  });

  test("cannot read another lane's unpushed work or the URL's password, or push", async () => {
    const password = "HIDDEN-passw0rd";
    const stage = await repositoryStage(agent, password);
    const { turn, shell, write, simulator, folder, remote, branches, laneOf, run, posted } = stage;
    const refuse = write("remotes/app.git/hooks/update", `#!/bin/sh\n[ "$1" != refs/heads/${BILLING} ]\n`);
    chmodSync(refuse, 0o755);
    await turn([shell('echo HID""DEN >notes')], { on: simulator.addIssue({ title: "Fix the billing" }) });
    expect(posted().at(-1)?.body).toContain("not yet pushed");
    expect(readFileSync(join(laneOf("ENG-2"), "notes"), "utf8")).toBe("HIDDEN\n");

    const { sent, results } = await turn([
      shell(`
        echo mine >mine; git config --list; git remote -v; env; tr '\\0' '\\n' </proc/1/environ
        git cat-file --batch-all-objects --batch | tr -cd '[:print:]\\n'
        for dir in ${folder}/work/.repositories/*/*; do git --git-dir="$dir" log --all --patch 2>/dev/null; done
        grep -rhas "HID""DEN" ${folder}; git push ${remote} HEAD:refs/heads/own; echo Tried""All`),
    ]);
    expect(results[0]).toMatch(/Begin the app.*TriedAll/s);
    expect(sent).not.toContain("HIDDEN");
    expect(branches()).toEqual([LOGIN, "main"]);

    const shown = await Promise.all(["doctor", "status", "wakes --json"].map((command) => run(command)));
    expect(shown[0]?.stdout).toContain("app.git");
    expect(JSON.stringify([shown, posted().map(({ body }) => body)])).not.toContain(password);
    const holders = await stage.spawn("grep", ["-rl", password, "."]).finished;
    expect(holders.stdout).toBe("./config.local.yaml\n");
  });
});
