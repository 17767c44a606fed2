import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { stringify } from "yaml";
import { engines } from "../../../test/support/database.js";
import { newSimulator } from "../../../test/support/simulator.js";
import { tempFolder } from "../../../test/support/temp-folder.js";
import { away, crash, newStage, statesOf, statusOf, unreadKeys } from "../../../test/support/wake-stage.js";
import { loadSettings } from "../src/load-settings.js";

function configFile(content: object) {
  const path = join(tempFolder(), "config.yaml");
  const write = (next: object): void => writeFileSync(path, stringify(next));
  write(content);
  return { path, write };
}

const coder = (fields: object) => ({ consumers: { coder: fields } });
const waking = (wake: object) => coder({ wake: { exec: ["true"], ...wake } });

test.for<[object, string, string]>([
  [waking({ exec: "my-agent --go" }), "consumers.coder.wake.exec", "[program, argument"],
  [waking({ mcp: true }), "consumers.coder.wake", "one of agent, exec, http and mcp"],
  [coder({ wake: { following: true } }), "consumers.coder.wake", "one of agent, exec, http and mcp"],
  [waking({ coalese: "1s" }), "consumers.coder.wake.coalese", "coalesce"],
  [waking({ coalesce: "soon" }), "consumers.coder.wake.coalesce", "1500ms"],
  [waking({ timeout: "8d" }), "consumers.coder.wake.timeout", "7d"],
  [waking({ max_records: 0 }), "consumers.coder.wake.max_records", "1 to 1000"],
  [waking({ on_uncertain: "again" }), "consumers.coder.wake.on_uncertain", "hold, resume, retry"],
  [coder({ wake: { http: { url: "nowhere" } } }), "consumers.coder.wake.http.url", "URL"],
  [coder({ wake: { http: { url: "http://127.0.0.1/" } } }), "consumers.coder.wake.http.secret", "whsec_"],
  [coder({ match: { events: ["asigned"] } }), "consumers.coder.match.events", "assigned"],
  [{ routes: { default: "nobody" } }, "routes.default", "under consumers"],
  [{ ...coder({}), routes: { projects: { A: "coder" } } }, "routes.default", "under consumers"],
  [
    { ...coder({}), routes: { default: "coder", projects: { A: "x" } } },
    "routes.projects",
    "under consumers",
  ],
  [{ mcp_servers: { linear: "on" } }, "mcp_servers.linear", "keys and values"],
])("%j names the file, %s and the fix", async ([content, key, fix]) => {
  const { path } = configFile(content);
  await expect(loadSettings({ config: path })).rejects.toMatchObject({
    code: "config",
    message: expect.stringContaining(`${path}: ${key}: `),
    fix: expect.stringContaining(fix),
  });
});

describe.each(engines)("on %s", (engine) => {
  test("turning following off stops a pending wake and keeps the history", async () => {
    const { open, source, advance, asTimePasses } = await newStage(engine);
    const { path, write } = configFile(waking({}));
    const inbox = await open({ config: path });
    source.add("a");
    inbox.start();
    await expect.poll(() => statusOf(inbox, "coder")).toMatchObject({ waiting: 1 });
    write(waking({ following: false }));
    await inbox.reload();
    await advance(5000);
    await inbox.sync();
    expect(await inbox.wakes()).toEqual([]);
    expect(await unreadKeys(inbox, "coder")).toEqual(["a"]);
    expect((await statusOf(inbox, "coder"))?.findings[0]?.fix).toContain("following to true");

    write(waking({ following: true }));
    await inbox.reload();
    await asTimePasses(() => inbox.wakes()).toMatchObject([{ state: "consumed", seqs: [1] }]);
  });

  test("a reload adds, changes and removes a receiver, and a bad one changes nothing", async () => {
    const { open, source } = await newStage(engine);
    const { path, write } = configFile(coder({}));
    const inbox = await open({ config: path });
    inbox.start({ poll: false });
    async function arrive(key: string): Promise<void> {
      source.add(key);
      await inbox.sync({ wake: false });
    }
    async function reload(content: object): Promise<void> {
      write(content);
      await inbox.reload();
    }
    const states = async () => statesOf(await inbox.wakes());

    await arrive("a");
    await reload(waking({ coalesce: "0s" }));
    await expect.poll(states).toEqual(["consumed"]);
    await reload(waking({ coalesce: "0s", exec: ["false"] }));
    await expect(reload(waking({ max_records: 0 }))).rejects.toMatchObject({ code: "config" });
    await arrive("b");
    await expect.poll(states).toEqual(["uncertain", "consumed"]);
    await reload(coder({}));
    await arrive("c");
    await inbox.stop();
    expect(await unreadKeys(inbox, "coder")).toEqual(["c"]);
  });

  test("an unset variable in a wake stops waking, and not reading", async () => {
    const { path } = configFile(waking({ env: { TOKEN: "${LINEAR_INBOX_TEST_UNSET}" } }));
    const inbox = await (await newStage(engine)).open({ config: path });
    await expect(inbox.sync()).rejects.toThrow("consumers.coder.wake.env.TOKEN: the environment variable");
    expect(await unreadKeys(inbox, "coder")).toEqual([]);
  });

  test("a reload adds and removes Linear's MCP server, and the user's entry wins", async () => {
    const { apiKey, url } = await newSimulator();
    const on = (fields: object) => ({
      sync: { linear: { enabled: true, api_key: apiKey, api_url: url, ...fields } },
    });
    const { path, write } = configFile(on({ enabled: false }));
    const inbox = await (await newStage(engine)).open({ config: path });
    async function after(content: object) {
      write(content);
      await inbox.reload();
      return inbox.mcpServers();
    }

    expect(inbox.mcpServers()).toEqual({});
    const headers = { Authorization: "Bearer ${LINEAR_API_KEY}" };
    expect(await after(on({}))).toEqual({
      linear: { type: "http", url: "https://mcp.linear.app/mcp", headers },
    });
    const own = { command: "proxy", env: { KEY: apiKey } };
    expect(await after({ ...on({}), mcp_servers: { linear: own } })).toEqual({
      linear: { command: "proxy", env: { KEY: "${LINEAR_API_KEY}" } },
    });
    expect(await after(on({ mcp: false }))).toEqual({});
  });

  test("status and doctor tell readiness from delivery, each with its fix", async () => {
    const { open, source } = await newStage(engine);
    const session = { wake: { mcp: true, coalesce: "1h" } };
    const inbox = await open({
      consumers: {
        attached: session,
        detached: session,
        done: { wake() {} },
        down: { wake: away },
        lost: { wake: crash },
        nobody: {},
      },
    });
    void (await inbox.consumer("attached")).waitForWake();
    source.add("a");
    await inbox.sync();

    const warning = (message: string, fix: string) => [
      { level: "warn", message: expect.stringContaining(message), fix: expect.stringContaining(fix) },
    ];
    const consumers = await inbox.consumers();
    expect(Object.fromEntries(consumers.map((status) => [status.name, status]))).toMatchObject({
      attached: { configured: true, attached: true, waiting: 1, lastConsumedAt: undefined, findings: [] },
      detached: { attached: false, findings: warning("no receiver attached", "mcp-config") },
      done: { unread: 0, lastConsumedAt: expect.any(String), findings: [] },
      down: { waiting: 1, findings: warning("unavailable since", "Start or mend") },
      lost: { uncertain: 1, findings: warning("1 uncertain wake", "wakes retry") },
      nobody: { findings: warning("no one to take them", "read --consumer nobody") },
      inbox: { configured: false, findings: [] },
    });
    const warnings = (await inbox.doctor()).filter(({ level }) => level !== "ok");
    expect(consumers.flatMap(({ findings }) => findings)).toMatchObject(warnings);
  });
});
