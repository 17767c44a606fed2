// Follows each page under docs/guides as a reader would, with the simulator as Linear.
// A block marked `file=NAME` is saved under that name, and an `sh` block is run. No block may be left out.
import { chmodSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { newSandbox } from "./support/command.js";
import { codeBlocks } from "./support/pages.js";
import { newSimulator } from "./support/simulator.js";
import { userProject } from "./support/user-project.js";

async function openGuide(name: string) {
  const sandbox = newSandbox();
  const linear = await newSimulator();
  const bin = join(userProject(sandbox.folder), "node_modules/.bin");
  Object.assign(sandbox.env, {
    PATH: [bin, dirname(process.execPath), "/usr/bin:/bin"].join(":"),
    LINEAR_API_URL: linear.url,
  });
  const left = codeBlocks(`docs/guides/${name}.md`);

  /** Saves the files that come first, and gives the block after them. */
  function next(language: string): string {
    for (let block = left.shift(); block; block = left.shift()) {
      const [, file] = block.info.split(" file=");
      if (file) sandbox.write(file, block.text);
      else {
        expect(block.info).toBe(language);
        return block.text.replaceAll("lin_api_…", linear.apiKey);
      }
    }
    throw new Error("the guide has no further block");
  }

  async function run(script = next("sh")): Promise<string> {
    const finished = await sandbox.spawn("/bin/sh", ["-ec", script]).finished;
    expect(finished.code, finished.stdout + finished.stderr).toBe(0);
    return finished.stdout;
  }

  /** For a block whose last command keeps running. That command replaces the shell, so it gets the signals. */
  const start = (script = next("sh")) =>
    sandbox.spawn("/bin/sh", ["-ec", script.replace(/.*\n$/, "exec $&")]);
  const read = (file: string): string => readFileSync(join(sandbox.folder, file), "utf8");
  const replies = () => linear.comments.map(({ body }) => body);
  return { sandbox, linear, left, next, run, start, read, replies };
}

test("the cron guide hands each notification to its script once", async () => {
  const { sandbox, linear, left, next, run, read } = await openGuide("cron");
  await run();
  expect(await run()).toContain("baseline");

  linear.assign({ issue: linear.addIssue({ title: "Fix the login" }) });
  expect(await run()).toContain("Fix the login");

  const [, entry = ""] = /^\*\/5 \* \* \* \* (.*)$/m.exec(next("crontab")) ?? [];
  const tick = () => run(entry.replace("/srv/inbox", sandbox.folder));
  expect(await tick()).toBe("");
  linear.assign({ issue: linear.addIssue({ title: "Fix the billing" }) });
  expect(await tick()).toBe("");
  expect(read("tasks.txt")).toMatch(/^\[ENG-1\].*Fix the login\n\[ENG-2\].*Fix the billing\n$/);

  expect(await run()).toMatch(/worker.*0 unread/);
  expect(left).toEqual([]);
});

test("the agent guide gives an agent that pushes a branch for a member, and not for an outsider", async () => {
  const { sandbox, linear, left, next, run, start, read, replies } = await openGuide("agent");
  // `npm run check:agents` runs the real client with the same config.
  const result = '{"type": "result", "subtype": "success", "is_error": false, "result": "Answer %s"}\\n';
  const client = `#!/bin/sh\ngrep -q "Fix the login" && echo fixed >login.txt && printf '${result}' "$LINEAR_INBOX_TURN"\n`;
  // This client starts no sandbox, so the machine needs none.
  for (const [name, text] of Object.entries({ claude: client, bwrap: "#!/bin/sh\n", socat: "#!/bin/sh\n" }))
    chmodSync(sandbox.write(`node_modules/.bin/${name}`, text), 0o755);

  // Git takes the guide's URL to a repository on this disk.
  await run(`
    git init --quiet --initial-branch=main seed
    git -C seed -c user.name=Ada -c user.email=ada@example.com commit --allow-empty --message=Begin
    git clone --quiet --bare seed remote/app.git
    mkdir -p "$HOME"
    git config --global "url.$PWD/remote/.insteadOf" git@github.com:acme/`);
  sandbox.env.GIT_ALLOW_PROTOCOL = "file";

  const exported = await run(`${next("sh")}printenv LINEAR_API_KEY`);
  sandbox.env.LINEAR_API_KEY = exported.trim().split("\n").at(-1);
  expect(parse(read("config.yaml")).consumers).toEqual(parse(next("yaml")).consumers);

  const daemon = start();
  await expect.poll(() => daemon.stdout + daemon.stderr).toContain("baseline");
  const issue = linear.addIssue({ title: "Fix the login" });
  const outsider = linear.addUser({ email: "guest@example.org" });
  linear.assign({ issue: linear.addIssue({ title: "Fix the login too" }), actor: outsider });
  linear.assign({ issue, actor: linear.addUser({ email: "member@example.com" }) });
  // Polls at once, in place of the seconds that the schedule would take.
  await sandbox.run("sync --force");
  await expect.poll(replies).toEqual([expect.stringMatching(/^Answer 1.*eng-1-fix-the-login/s)]);
  await expect.poll(() => issue.state.name).toBe("In Review");
  expect(await run("git -C remote/app.git show eng-1-fix-the-login:login.txt")).toBe("fixed\n");
  expect(linear.reactions).toHaveLength(1);

  const shown = await run();
  expect(shown).toMatch(/consumed.*refs\/heads\/eng-1-fix-the-login/s);
  expect(shown).not.toMatch(/ENG-2/i);
  expect(await daemon.stop()).toMatchObject({ code: 0 });
  expect(left).toEqual([]);
});

test("the host guide's programs answer an assignment, also one that came while the host was down", async () => {
  const { linear, left, next, run, start, replies } = await openGuide("host");
  expect(await run()).toMatch(/^Turn 1 on ENG-1: I read \d+ characters\.$/m);

  const script = next("sh");
  const first = start(script);
  await expect.poll(() => first.stdout).toContain("Watching Linear");
  expect(await first.stop("SIGINT")).toMatchObject({ code: 0 });

  linear.assign({ issue: linear.addIssue() });
  const second = start(script);
  await expect.poll(replies).toEqual([expect.stringContaining("Turn 1 on ENG-1")]);
  expect(await second.stop()).toMatchObject({ code: 0 });
  expect(left).toEqual([]);
});
