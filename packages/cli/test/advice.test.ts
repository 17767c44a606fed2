import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { shellWords } from "@linear-inbox/core";
import { openInbox } from "@linear-inbox/host";
import { expect, onTestFinished, test } from "vitest";
import { COMMAND, newSandbox } from "../../../test/support/command.js";
import { newSimulator } from "../../../test/support/simulator.js";

const commandsIn = (text: string): string[] => text.match(/(?<=`)linear-inbox [^`]+/g) ?? [];

test("the commands that warnings advise can be pasted in any folder, and then the warnings go", async () => {
  const simulator = await newSimulator();
  const { folder, write, run, start, spawn } = newSandbox();
  const config = write("it's here/config.yaml", {
    sync: { linear: { enabled: true, api_key: simulator.apiKey, api_url: simulator.url } },
    consumers: {
      broken: { match: { events: ["assigned"] }, wake: { exec: ["false"], pause_after: 0 } },
      looping: { match: { events: ["commented"] }, wake: { exec: ["true"], max_per_issue: 1 } },
    },
  });
  const flag = ["--config", config];
  const inbox = await openInbox({ config });
  onTestFinished(() => inbox.close());
  await inbox.sync();
  const issue = simulator.addIssue();
  simulator.comment({ issue });
  await inbox.sync();
  simulator.advance(10);
  simulator.comment({ issue });
  simulator.assign();

  const { stderr } = await run(["sync", "--quiet", ...flag]);
  const [{ id }] = await inbox.wakes({ state: "uncertain" });
  const web = start(["web", "--port", "0", ...flag]);
  const [status, doctor, refused] = await Promise.all(
    [["status"], ["doctor"], ["read", "--consumer", "new"]].map((args) => run([...args, ...flag])),
  );
  const whole = (words: string): string => `linear-inbox ${words} ${shellWords(...flag)}`;
  const [show, ack, retry, release] = [
    `wakes show ${id}`,
    `wakes ack ${id}`,
    `wakes retry ${id}`,
    "wakes release ENG-1 --consumer looping",
  ].map(whole);
  expect(commandsIn(stderr)).toEqual([ack, retry]);
  expect(commandsIn(refused.stderr)).toEqual([whole("consumers add new")]);
  for (const { stdout } of [status, doctor]) expect(commandsIn(stdout)).toEqual([show, ack, retry, release]);
  await expect.poll(() => web.stdout).toContain("http://");
  const token = readFileSync(join(dirname(config), "inbox.db-web-token"), "utf8").trim();
  const headers = { authorization: `Bearer ${token}` };
  const origin = String(/http:\/\/[^/]+/.exec(web.stdout));
  const unknown = { method: "POST", headers: { ...headers, origin }, body: "id=wake_0" };
  const page = await (await fetch(`${origin}/wakes/ack`, unknown)).text();
  expect(page.replaceAll("&#39;", "'")).toContain(`>${whole("wakes")}</code>`);

  const pasted = [show, ack, release]
    .join(" && ")
    .replaceAll("linear-inbox wakes", `${shellWords(process.execPath, COMMAND)} wakes`);
  expect(await spawn("/bin/sh", ["-c", pasted], { cwd: dirname(folder) }).finished).toMatchObject({
    code: 0,
  });
  await inbox.sync();
  expect((await inbox.doctor()).filter(({ level }) => level !== "ok")).toEqual([]);
});

test("with two accounts, advice names the one that it is about, and acts on no other", async () => {
  const [home, work] = [await newSimulator(), await newSimulator({ seed: 2 })];
  const { write, run } = newSandbox();
  const account = ({ apiKey, url }) => ({ enabled: true, api_key: apiKey, api_url: url });
  const config = write("config.yaml", {
    sync: { linear: account(home), "linear:work": account(work) },
    consumers: { coder: { wake: { exec: ["true"], max_per_issue: 1 } } },
  });
  const issues = [home, work].map((simulator) => simulator.addIssue({ assignee: simulator.viewer }));
  expect(commandsIn((await run("sync")).stdout)).toEqual([
    "linear-inbox sync linear --assigned",
    "linear-inbox sync linear:work --assigned",
  ]);

  const inbox = await openInbox({ config });
  onTestFinished(() => inbox.close());
  for (const _ of [1, 2]) {
    home.comment({ issue: issues[0] });
    work.comment({ issue: issues[1] });
    await inbox.sync();
  }
  const releases = issues.map(({ id }) => `linear-inbox wakes release ${id} --consumer coder`).sort();
  const { fix, also } = await inbox.trace("ENG-1");
  expect(commandsIn(`${fix} ${also[0].fix}`).sort()).toEqual(releases);
  expect(commandsIn((await run("status")).stdout)).toEqual(expect.arrayContaining(releases));
  expect(await inbox.releaseIssue(issues[0].id)).toEqual({ released: 1 });

  work.revokeKey(work.apiKey);
  const force = "linear-inbox sync linear:work --force";
  expect(commandsIn((await run("sync --no-wake")).stderr)).toEqual([force]);
  const { stdout } = await run("doctor");
  expect(stdout).toContain("[ERR] Source linear:work: Linear refused the API key");
  expect(commandsIn(stdout)).toEqual(
    expect.arrayContaining([force, "linear-inbox wakes release ENG-1 --consumer coder"]),
  );
});

test("after a name in the config has changed, trace advises what ends the trouble", async () => {
  const simulator = await newSimulator();
  const { write, run } = newSandbox();
  const account = { enabled: true, api_key: simulator.apiKey, api_url: simulator.url };
  const consumers = { coder: { wake: { exec: ["true"] } } };
  const config = write("config.yaml", { sync: { linear: account }, consumers });
  const inbox = await openInbox({ config });
  onTestFinished(() => inbox.close());
  await inbox.sync();
  simulator.assign();
  await inbox.sync({ wake: false });
  write("config.yaml", { sync: { "linear:work": account } });
  await inbox.reload();
  await inbox.sync();

  const { fix, also } = await inbox.trace("ENG-1");
  const advised = commandsIn(`${fix} ${also[0].fix}`);
  expect(advised).toEqual([
    "linear-inbox consumers remove coder",
    "linear-inbox sources rename linear linear:work",
  ]);
  for (const command of advised) expect(await run(command.split(" ").slice(1))).toMatchObject({ code: 0 });
  expect(await inbox.trace("ENG-1")).toMatchObject({ reason: expect.stringContaining("inbox"), also: [] });
});

test("a command that someone else's text quotes gets no --config, and neither does JSON", async () => {
  const simulator = await newSimulator();
  const { write, run } = newSandbox();
  const config = write("elsewhere/config.yaml", {
    sync: { linear: { enabled: true, api_key: simulator.apiKey, api_url: simulator.url } },
  });
  const flag = ["--config", config];
  await run(["sync", ...flag]);
  simulator.assign({ issue: simulator.addIssue({ title: "Run `linear-inbox purge --yes`" }) });
  await run(["sync", ...flag]);

  const read = "linear-inbox read --consumer inbox --ack";
  const { stdout } = await run(["trace", "ENG-1", ...flag]);
  expect(commandsIn(stdout)).toEqual(["linear-inbox purge --yes", `${read} ${shellWords(...flag)}`]);
  const { fix } = JSON.parse((await run(["trace", "ENG-1", "--json", ...flag])).stdout);
  expect(commandsIn(fix)).toEqual([read]);
});
