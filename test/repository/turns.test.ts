import { existsSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { HANG_ONCE, newSite, until } from "./site.js";

test("two issues get two branches from the remote's base, and a follow-up adds only a commit", async () => {
  const site = await newSite();
  site.willRun('echo 1 > "$LINEAR_INBOX_ISSUE"');
  const [one, two] = [site.assign(), site.assign({ title: "Other" })];
  await site.sync();
  const [first, second] = site.branches();
  expect(site.files(first)).toEqual([one.identifier, "a.txt"]);
  expect(site.files(second)).toEqual([two.identifier, "a.txt"]);
  expect(site.answers()).toContain(`Done.\n\nPushed to \`${first}\`.`);

  site.sim.editIssue(one, { title: "Renamed" });
  await site.followUp(one, 'git log --format=%s > "$SITE/log"; rm a.txt');
  expect(site.read("log")).toBe(`${one.identifier}: Fix the login\nBy Pat\n`);
  expect(site.branches()).toEqual([first, second]);
  expect(site.authors(first)).toEqual([site.sim.viewer.name, site.sim.viewer.name]);
  expect(site.files(first)).toEqual([one.identifier]);
  expect(one.attachments.map(({ url }) => url)).toEqual([`https://example.com/${one.identifier}`]);
  expect(site.sim.requests.flatMap(({ query }) => query?.match(/attachmentCreate/g) ?? [])).toHaveLength(2);
  expect(site.reviews()).toBe(2);
});

test("a question makes no commit, and later work starts from the base as it is then, in the user's name", async () => {
  const site = await newSite();
  const issue = await site.first("cat a.txt");
  expect([site.branches(), site.reviews(), site.read("published"), site.answers()]).toEqual([
    [],
    0,
    "",
    ["Done."],
  ]);
  site.sh(
    "person main 'touch new'; git config --global user.name Ann; git config --global user.email a@example.com",
  );
  await site.followUp(issue, "touch b");
  expect(site.files()).toEqual(["a.txt", "b", "new"]);
  expect(site.authors()).toEqual(["Ann"]);
});

test("a very long answer says that it is cut, and still says where the work is", async () => {
  const site = await newSite();
  await site.first("touch b; ANSWER=$(printf %060000d 0)");
  expect(site.answers()[0].slice(-120)).toMatch(/is cut here\.\]\n\nPushed to/);
});

test("a person's commits stay, whether pushed between turns or during one", async () => {
  const site = await newSite();
  const issue = await site.first("touch b");
  const [branch] = site.branches();
  site.sh(`person ${branch} 'echo between > c'`);
  await site.followUp(issue, `cp c d; person ${branch} 'touch during'`);
  expect(site.files()).toEqual(["a.txt", "b", "c", "d", "during"]);
  expect(site.show("d")).toBe("between");
  await site.followUp(issue, "mv during seen");
  expect(site.files()).toEqual(["a.txt", "b", "c", "d", "seen"]);
  expect(site.authors().filter((name) => name === "Pat")).toHaveLength(2);
});

test("a conflict is named, no marker is pushed, and a later turn resolves it", async () => {
  const site = await newSite();
  const issue = await site.first("touch b");
  const [branch] = site.branches();
  await site.followUp(issue, `echo mine > b; person ${branch} 'echo theirs > b'`);
  expect(site.answers().at(-1)).toMatch(/not yet pushed: it conflicts .* in `b`/);
  await site.followUp(issue, 'cp b "$SITE/seen"; touch c');
  expect(site.read("seen")).toMatch(/<{7}.*\nmine\n={7}\ntheirs/);
  expect(site.read("prompt")).toContain("in these files: `b`");
  expect(site.answers().at(-1)).toContain("not yet pushed");
  expect([site.show("b"), site.answers().length]).toEqual(["theirs", 3]);
  await site.followUp(issue, "echo both > b");
  expect([site.show("b"), site.files()]).toEqual(["both", ["a.txt", "b", "c"]]);
  expect(site.authors()).toContain("Pat");
  expect(await site.problems()).toEqual([]);
});

test("a branch that a person rewrote, or merged and deleted, does not get its old commits back", async () => {
  const site = await newSite();
  const issue = await site.first("touch b");
  const [branch] = site.branches();
  site.remote(`branch -f ${branch} main`);
  site.sh(`person ${branch} 'touch rewritten'`);
  await site.followUp(issue, "touch c");
  expect(site.files()).toEqual(["a.txt", "c", "rewritten"]);
  site.remote(`branch -D ${branch}`);
  site.sh("person main 'touch c rewritten'");
  await site.followUp(issue, "touch d");
  expect(site.authors()).toHaveLength(1);
});

test("a stopped turn's changes are pushed neither then, nor by a turn that only answers", async () => {
  const site = await newSite();
  site.willRun(`touch stopped; ${HANG_ONCE}`);
  const issue = site.assign();
  const daemon = site.start("run");
  await until(() => existsSync(site.path("hung")));
  site.sim.comment({ issue, body: "stop" });
  await until(() => site.answers().length > 0);
  await daemon.stop();
  site.sh("person main 'touch new'");
  await site.followUp(issue, "true");
  expect(site.read("prompt")).toContain("A turn that did not finish left changes");
  expect(site.branches()).toEqual([]);
  await site.followUp(issue, "touch b");
  expect(site.files()).toEqual(["a.txt", "b", "new", "stopped"]);
});

test("a question after a turn that failed does not push its half-done work", async () => {
  const site = await newSite();
  const issue = await site.first("touch half; exit 1");
  await site.followUp(issue, "true");
  expect([site.branches(), site.reviews()]).toEqual([[], 0]);
  expect(site.answers().join()).toContain("did not finish are not pushed");
});

test("a turn that a new message interrupts is pushed once, with what it had done", async () => {
  const site = await newSite();
  site.willRun(`touch b; ${HANG_ONCE}`);
  const issue = site.assign();
  site.start("run");
  await until(() => existsSync(site.path("hung")));
  site.sim.mention({ issue });
  await until(() => site.answers().length > 0);
  expect([site.files(), site.authors().length]).toEqual([["a.txt", "b"], 1]);
});

/** Starts a turn that changes a file, and stops it once it has reached `HANG_ONCE`. */
async function stopWhileHung(site) {
  site.willRun("touch b");
  const issue = site.assign();
  const daemon = site.start("run");
  await until(() => existsSync(site.path("hung")));
  site.sim.comment({ issue, body: "stop" });
  await until(() => site.answers().length > 0);
  await daemon.stop();
  return issue;
}

test("a turn that is stopped during its push is not pushed later", async () => {
  const site = await newSite();
  site.script("remote.git/hooks/pre-receive", `#!/bin/sh\n${HANG_ONCE}`);
  const issue = await stopWhileHung(site);
  await site.followUp(issue, "true");
  expect([site.branches(), site.reviews()]).toEqual([[], 0]);
});

test("a turn that is stopped during publish is not published or moved later", async () => {
  const site = await newSite({ publish: ["sh", "-c", `${HANG_ONCE}; echo 1 > published`] });
  await stopWhileHung(site);
  await site.sync();
  expect([site.read("published"), site.reviews()]).toEqual(["", 0]);
});

test("the first matching entry wins, a lane keeps it, and with none the prompt says so", async () => {
  const site = await newSite();
  site.sh("git clone -q --bare remote.git other.git; person next 'touch next'");
  site.configure([
    { url: "./remote.git", labels: ["web*"], base: "next", setup: ["sh", "-c", 'ls > "$SITE/setup-saw"'] },
    { url: "./other.git", labels: ["web", "api"] },
  ]);
  const issue = await site.first("touch early");
  expect(site.read("prompt")).toContain("No repository is configured");
  expect(site.answers()).toEqual(["Done."]);
  site.sim.editIssue(issue, { labels: ["Web"] });
  await site.followUp(issue, "touch b");
  expect(site.read("setup-saw")).toBe("a.txt\nnext\n");
  expect(site.sh("ls work/.repositories/earlier/*")).toBe("early");
  site.sim.editIssue(issue, { labels: ["api"] });
  await site.followUp(issue, "touch c");
  expect(site.files()).toEqual(["a.txt", "b", "c", "next"]);
  expect(site.sh("git --git-dir=other.git branch")).toBe("* main");
});

test("what setup leaves is not the agent's change", async () => {
  const setup = [
    "sh",
    "-c",
    "echo key | tee .env ignored; mkdir deps; touch deps/x; echo local >> a.txt; git config core.hooksPath h",
  ];
  const site = await newSite({ setup });
  site.sh("person main 'echo ignored > .gitignore'");
  const issue = await site.first("touch deps/cache; echo more >> .env");
  expect(site.branches()).toEqual([]);
  site.sh("person main 'touch new'");
  await site.followUp(issue, "echo '!.env' > .gitignore; tail -1 a.txt > b");
  expect(site.files()).toEqual([".gitignore", "a.txt", "b", "new"]);
  expect([site.show("b"), site.show("a.txt").at(-1)]).toEqual(["local", "9"]);
});

test("after a failed setup the agent does not start, the asker hears why, and a retry begins afresh", async () => {
  const site = await newSite({
    setup: ["sh", "-c", '[ ! -e half ] && touch half && [ -e "$SITE/mended" ] || exit 3'],
  });
  await site.first("touch b");
  expect(site.turns()).toBe(0);
  expect(site.answers()).toEqual([expect.stringContaining("setup failed")]);
  site.write("mended", "");
  expect((await site.run("wakes retry --all")).code).toBe(0);
  await site.sync();
  expect(site.files()).toEqual(["a.txt", "b"]);
});

test("a closed issue's folder goes, and is made again from its branch, with setup on the base's files", async () => {
  const site = await newSite({ setup: ["sh", "-c", 'ls >> "$SITE/setup-saw"'] });
  const issue = await site.first("touch b");
  site.sim.closeIssue({ issue });
  await site.sync();
  expect([site.folders(), readdirSync(site.path("work/.repositories/git"))]).toEqual([[], []]);
  site.sim.editIssue(issue, { title: "Renamed" });
  site.sim.reopenIssue({ issue });
  await site.followUp(issue, "mv b c");
  expect([site.branches().length, site.files(), site.read("setup-saw")]).toEqual([
    1,
    ["a.txt", "c"],
    "a.txt\na.txt\n",
  ]);
  expect(site.reviews()).toBe(2);
});

test("a closed issue's folder stays, with the reason, until its commits are pushed", async () => {
  const site = await newSite();
  site.script("remote.git/hooks/pre-receive", "#!/bin/sh\necho frozen; exit 1");
  const issue = await site.first("touch b");
  site.sim.closeIssue({ issue });
  await site.sync();
  expect(await site.problems()).toEqual([
    expect.stringMatching(/its folder stays: its commits are not pushed.*frozen/),
  ]);
  rmSync(site.path("remote.git/hooks/pre-receive"));
  await site.sync();
  expect([site.files(), site.folders(), site.reviews(), site.read("published")]).toEqual([
    ["a.txt", "b"],
    [],
    0,
    "",
  ]);
});

test("a closed issue's folder with changes that no turn finished stays until it is deleted", async () => {
  const site = await newSite();
  const issue = await site.first("touch b; exit 1");
  site.sim.closeIssue({ issue });
  await site.sync();
  expect(await site.problems()).toContainEqual(expect.stringContaining("it has changes that are not pushed"));
  const [folder] = site.folders();
  expect(existsSync(join(folder, "b"))).toBe(true);
  rmSync(folder, { recursive: true });
  await site.sync();
  expect([site.branches(), readdirSync(site.path("work/.repositories/git"))]).toEqual([[], []]);
});

test("an issue that closed with no notification loses its folder after a day", async () => {
  const site = await newSite();
  const [closed] = [await site.first("touch b"), await site.first("touch b")];
  site.sim.closeIssue({ issue: closed, notify: false });
  site.sh(`sed -i.old 's/"checkedAt":[0-9]*/"checkedAt":1/' work/.repositories/lanes/*.json`);
  await site.sync();
  expect(site.folders()).toEqual([expect.not.stringContaining(closed.identifier)]);
});

test("a folder that somebody deleted is made again, and is not taken for deleted files", async () => {
  const site = await newSite();
  const issue = await site.first("touch b");
  rmSync(site.folders()[0], { recursive: true });
  await site.followUp(issue, "touch c");
  expect(site.files()).toEqual(["a.txt", "b", "c"]);
});
