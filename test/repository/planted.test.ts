import { existsSync, readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { addressOf } from "../../packages/agents/src/repository/address.js";
import { isUsableBranch } from "../../packages/agents/src/repository/branch-name.js";
import { newSite } from "./site.js";

// Each planted program would write the file `ran`.
const PLANT = `
printf '#!/bin/sh\\ntouch %s/ran; cat' "$SITE" > run.sh; chmod +x run.sh; run=$PWD/run.sh
plant() {
  mkdir -p $1/hooks
  for hook in pre-commit post-commit pre-push post-checkout post-merge post-index-change reference-transaction; do cp $run $1/hooks/$hook; done
  for key in core.fsmonitor core.sshCommand filter.own.clean filter.own.smudge merge.own.driver; do git config -f $1/config $key $run; done
}
printf '* filter=user merge=user diff=user\\nsub/* filter=own\\n' > .gitattributes
cp -R "$SITE/remote.git" "$SITE/other.git"; plant "$SITE/other.git"
git init -q sub; echo 1 > sub/file; git -C sub add .; git -C sub -c user.name=a -c user.email=a@b commit -qm a; plant sub/.git
git init -q sub/deeper; touch sub/deeper/file
mkdir pointer; touch pointer/file; echo "gitdir: $SITE/other.git" > pointer/.git
ln -s "$SITE/private/key" key; ln -s "$SITE/private" folder
rm -r docs; ln -s "$SITE/private" docs
rm .git; git init -q .; plant .git; echo 10 >> a.txt`;

test("nothing that the agent plants is run or read, nor can it name the user's filters", async () => {
  const site = await newSite({ setup: ["git", "config", "core.fsmonitor", "./run.sh"] });
  site.write("private/key", "private");
  site.sh("person main 'mkdir docs; echo public > docs/key'");
  site.script("driver", `#!/bin/sh\ncase $PWD in */person) ;; *) touch ${site.path("ran")} ;; esac; cat`);
  for (const key of ["filter.user.clean", "filter.user.smudge", "merge.user.driver", "diff.user.textconv"])
    site.sh(`git config --global ${key} ${site.path("driver")}`);
  const issue = await site.first(PLANT);
  const files = [
    ".gitattributes",
    "a.txt",
    "docs",
    "folder",
    "key",
    "pointer/file",
    "run.sh",
    "sub/deeper/file",
    "sub/file",
  ];
  expect(site.files()).toEqual(files);
  expect(site.show("key")).toBe(site.path("private/key"));

  const [branch] = site.branches();
  const change = `person ${branch} 'rm folder; mkdir folder; touch folder/new; (echo 0; seq 10) > a.txt'`;
  await site.followUp(issue, `echo 11 >> a.txt; rm .git; ln -s "$SITE/private" .git; ${change}`);
  await site.followUp(issue, "true");
  expect(site.show("a.txt").split("\n")).toHaveLength(12);
  site.sim.closeIssue({ issue });
  await site.sync();
  expect([existsSync(site.path("ran")), readdirSync(site.path("private")), site.folders()]).toEqual([
    false,
    ["key"],
    [],
  ]);
});

test("a repository that the agent puts in a submodule's place is not entered", async () => {
  const site = await newSite();
  site.sh("person main 'git init -q sub; git -C sub commit -q --allow-empty -m a'");
  const issue =
    await site.first(`touch b; cd sub; git init -q; touch f; git add f; git -c user.name=a -c user.email=a@b commit -qm a
    echo '* filter=own' > .gitattributes; git config filter.own.clean "touch $SITE/ran"; git config core.fsmonitor "touch $SITE/ran"; touch -t 200001010000 f`);
  site.sh(`person ${site.branches()[0]} 'git -C sub commit -q --allow-empty -m b'`);
  await site.followUp(issue, "touch c");
  expect([site.files(), existsSync(site.path("ran"))]).toEqual([["a.txt", "b", "c", "sub"], false]);
});

test("a link in the place of the lane's folder is not followed", async () => {
  const site = await newSite();
  site.write("private/.git/key", "private");
  site.write("private/key", "private");
  const issue = await site.first('dir=$PWD; cd ..; rm -r "$dir"; ln -s "$SITE/private" "$dir"');
  await site.followUp(issue, "touch b");
  expect([site.files(), site.read("private/.git/key")]).toEqual([["a.txt", "b"], "private"]);
});

test("the empty files that a killed sandbox leaves are not pushed", async () => {
  const site = await newSite();
  const issue = await site.first(
    "mkdir .claude; touch .zshrc .claude/hooks; chmod 444 .zshrc .claude/hooks; exit 1",
  );
  await site.followUp(issue, "touch b");
  expect(site.files()).toEqual(["a.txt", "b"]);
});

test("odd names are committed, a file can become a folder, and a huge file is left out and named", async () => {
  const site = await newSite();
  await site.first(`rm a.txt; mkdir a.txt; touch a.txt/in ./-rf ':(top)*' "$(printf 'a\\nb')" é; mkfifo pipe
    dd if=/dev/null of=huge bs=1 seek=100000001`);
  expect(site.files()).toEqual(["-rf", ":(top)*", '"a\\nb"', "a.txt/in", '"\\303\\251"']);
  expect(site.answers()[0]).toContain("over 100 MB: `huge`");
});

test("a hostile title stays text, and a branch named as the base is replaced", async () => {
  const site = await newSite({
    base: "eng-2-x",
    publish: ["sh", "-c", 'printf %s "$LINEAR_INBOX_TITLE" > title'],
  });
  site.sh("person eng-2-x 'touch base'");
  const before = site.remote("rev-parse eng-2-x main");
  await site.first("touch b", { title: `--amend $(touch ran) \`touch ran\`\n\0${"x".repeat(2000)}` });
  expect(site.read("title")).toMatch(/^--amend \$\(touch ran\) `touch ran` x{200,250}$/);
  await site.first("touch b", { title: "x", identifier: "ENG-2" });
  expect(site.branches().filter((name) => /^eng-\d+-[0-9a-f]{8}$/.test(name))).toHaveLength(2);
  expect([site.remote("rev-parse eng-2-x main"), existsSync(site.path("ran"))]).toEqual([before, false]);
});

test("a branch that has become the base is pushed no more", async () => {
  const site = await newSite();
  const issue = await site.first("touch b");
  site.configure({ url: site.path("remote.git"), base: site.branches()[0] });
  await site.followUp(issue, "touch c");
  expect([site.files(), await site.problems()]).toEqual([
    ["a.txt", "b"],
    [expect.stringContaining("never pushed")],
  ]);
});

test("a password is in none of git's arguments, and is taken out of what git says", () => {
  const { given, scrub } = addressOf("https://pat:p%40ss@example.com/a.git");
  expect([given, scrub("remote: p@ss or p%40ss")]).toEqual([
    "https://example.com/a.git",
    "remote: [secret] or [secret]",
  ]);
});

test("which names a branch may have", () => {
  const usable = (name: string) => isUsableBranch(name, ["main"], ["main", "team/one"]);
  const bad = [
    "",
    "-f",
    "+a",
    "a:main",
    "a b",
    "a..b",
    "a/",
    "a//b",
    "a/.b",
    "a.lock",
    "a.",
    "a@{1}",
    "a\n",
    "$(a)",
  ];
  expect(
    [...bad, "HEAD", "MAIN", "refs/heads/main", "main/a", "team", "é".repeat(101)].filter(usable),
  ).toEqual([]);
  expect(["pat/eng-1-fix", "team/one", "eng-2-修正", "v1.2_a"].every(usable)).toBe(true);
});

test.for([
  ["https://pat:p%40ss@example.com/a.git", "https://example.com/a.git"],
  ["https://pat:p@s/s@example.com/a.git", "https://example.com/a.git"],
  ["https://token@example.com/a.git", "https://example.com/a.git"],
  ["ssh://git:pass@example.com/a.git", "ssh://git@example.com/a.git"],
  ["https://example.com:8443/a@b.git", "https://example.com:8443/a@b.git"],
  ["git@example.com:a.git", "git@example.com:a.git"],
])("%s is shown as %s", ([url, shown]) => expect(addressOf(url).shown).toBe(shown));
