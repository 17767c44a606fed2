import { existsSync, readFileSync } from "node:fs";
import { createServer, type IncomingHttpHeaders, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import type { WakeOptions } from "@linear-inbox/config";
import { HOUR } from "@linear-inbox/core";
import { openInbox } from "@linear-inbox/host";
import { Webhook } from "standardwebhooks";
import { describe, expect, onTestFinished, test } from "vitest";
import { engines, newDatabase } from "../../../test/support/database.js";
import { feed, gate } from "../../../test/support/feed.js";
import { tempFolder } from "../../../test/support/temp-folder.js";
import { away, crash, newStage, recorder, statesOf, unreadKeys } from "../../../test/support/wake-stage.js";

const secret = `whsec_${btoa("a secret of thirty-two bytes....")}`;
const sh = (script: string): WakeOptions => ({ exec: ["sh", "-c", script] });

async function listen(answer: (response: ServerResponse) => unknown) {
  const requests: { headers: IncomingHttpHeaders; body: string }[] = [];
  const server = createServer(async (request, response) => {
    requests.push({ headers: request.headers, body: await text(request) });
    answer(response);
  });
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  const close = (): Promise<unknown> => new Promise((resolve) => server.close(resolve).closeAllConnections());
  onTestFinished(async () => void (await close()));
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/wake`;
  return { http: { url, secret }, requests, close };
}

function isRunning(pid: number): boolean {
  try {
    process.kill(pid, 0);
    // In a container, nothing may reap an orphan.
    return !existsSync("/proc/self") || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch {
    return false;
  }
}

describe.each(engines)("on %s", (engine) => {
  async function stageWith(wake: WakeOptions) {
    const stage = await newStage(engine);
    stage.source.add("a");
    return { ...stage, inbox: await stage.open({ consumers: { coder: { wake } } }) };
  }

  /** Only `unavailable` leaves the record to be offered again. */
  async function expectReceipt(wake: WakeOptions, state: string, error?: string): Promise<void> {
    const { inbox } = await stageWith(wake);
    const { wakes } = await inbox.sync();
    expect(wakes).toMatchObject([{ consumer: "coder", state, attempt: 1, seqs: [1] }]);
    expect(wakes[0]?.error).toEqual(error && expect.stringContaining(error));
    expect(await unreadKeys(inbox, "coder")).toEqual(state === "unavailable" ? ["a"] : []);
    expect(statesOf((await inbox.sync()).wakes)).toEqual(state === "unavailable" ? [state] : []);
  }

  test.for<[string, WakeOptions, string, string?]>([
    ["a function that returns", { handler: () => 7 }, "consumed"],
    ["a function that takes it for later", { handler: () => ({ receipt: "delivered" }) }, "delivered"],
    ["a function that refuses", { handler: away }, "unavailable", "unavailable"],
    ["a function that throws", { handler: crash }, "uncertain", "the handler broke"],
    ["a function that rejects", { handler: () => Promise.reject("plain text") }, "uncertain", "plain text"],
    ["exit 0", sh("exit 0"), "consumed"],
    ["exit 75", sh("exit 75"), "unavailable", "exit 75"],
    ["exit 1", sh("echo no disk >&2; exit 1"), "uncertain", "exit 1: no disk"],
    ["a command that a signal ends", sh("kill -KILL $$"), "uncertain", "SIGKILL"],
    ["a program that is missing", { exec: ["./no-such-program"] }, "unavailable", "could not start"],
    ["a folder that is missing", { ...sh("true"), cwd: "no-such-folder" }, "unavailable", "could not start"],
  ])("%s has its receipt", ([, wake, state, error]) => expectReceipt(wake, state, error));

  test.for<[number, string]>([
    [200, "consumed"],
    [201, "consumed"],
    [204, "consumed"],
    [299, "consumed"],
    [202, "delivered"],
    [401, "unavailable"],
    [429, "unavailable"],
    [503, "unavailable"],
    [300, "uncertain"],
    [302, "uncertain"],
    [500, "uncertain"],
  ])("HTTP %i is %s", async ([status, state]) => {
    const { http } = await listen((response) => response.writeHead(status).end());
    await expectReceipt({ http }, state, status < 300 ? undefined : `HTTP ${status}`);
  });

  test.for([
    [23, 1],
    [24, 0],
  ])("a signing secret of %i bytes gets %i warnings from doctor", async ([bytes, count]) => {
    const { http } = await listen(() => {});
    const { inbox } = await stageWith({ http: { ...http, secret: `whsec_${btoa("x".repeat(bytes))}` } });
    const findings = (await inbox.doctor()).filter(({ message }) => message.includes("wake.http.secret"));
    expect(findings).toMatchObject(
      Array(count).fill({ level: "warn", fix: expect.stringContaining("openssl") }),
    );
  });

  test("a refused connection is unavailable", async () => {
    const { http, close } = await listen(() => {});
    await close();
    await expectReceipt({ http }, "unavailable", "ECONNREFUSED");
  });

  test("a connection that drops after the request is uncertain", async () => {
    const { http } = await listen((response) => response.destroy());
    await expectReceipt({ http }, "uncertain", "ECONNRESET");
  });

  test("an HTTP receiver that never answers is uncertain at the timeout", async () => {
    const { http, requests } = await listen(() => {});
    const { inbox, advance } = await stageWith({ http, timeout: "3s" });
    const syncing = inbox.sync();
    await expect.poll(() => requests).toHaveLength(1);
    await advance(3000);
    expect((await syncing).wakes).toMatchObject([{ state: "uncertain", error: expect.stringMatching(/3s/) }]);
  });

  test("an HTTP wake is signed as Standard Webhooks", async () => {
    const { http, requests } = await listen((response) => response.end());
    const { location } = await newDatabase(engine, { realTime: true });
    const source = feed();
    source.add("snowman ☃");
    const consumers = { coder: { wake: { http } } };
    const inbox = await openInbox({ database: location, sources: [source], consumers });
    const { wakes } = await inbox.sync().finally(() => inbox.close());

    const body = requests[0]?.body ?? "";
    const headers = requests[0]?.headers as Record<string, string>;
    expect(new Webhook(secret).verify(body, headers)).toEqual({
      id: wakes[0]?.id,
      consumer: "coder",
      attempt: 1,
      lane: { key: "consumer", turn: 1, session: expect.any(String) },
      records: [expect.objectContaining({ seq: 1, key: "snowman ☃" })],
      prompt: expect.stringContaining("Content of snowman ☃"),
    });
    expect(headers["webhook-id"]).toBe(wakes[0]?.id);
    expect(() => new Webhook(secret).verify(`${body} `, headers)).toThrow();
  });

  test("a delivered wake holds back the next until it is acknowledged, or its time is up", async () => {
    const { http, requests } = await listen((response) => response.writeHead(202).end());
    const { inbox, source, jump } = await stageWith({ http });
    const [first] = (await inbox.sync()).wakes;
    source.add("b");
    await jump(HOUR / 2);
    expect((await inbox.sync()).wakes).toEqual([]);
    await inbox.ackWake(first?.id ?? "");
    expect((await inbox.sync()).wakes).toMatchObject([{ seqs: [2] }]);
    source.add("c");
    await jump(HOUR);
    expect((await inbox.sync()).wakes).toMatchObject([{ seqs: [3] }]);
    expect(statesOf(await inbox.wakes())).toEqual(["delivered", "uncertain", "consumed"]);
    expect(requests).toHaveLength(3);
  });

  test("a timeout ends the command's whole process group", async () => {
    const cwd = tempFolder();
    // The child ignores SIGTERM, and the parent answers it with exit 0.
    const script = `sh -c 'trap "" TERM; echo $$ > new; mv new pid; exec sleep 50' & trap "exit 0" TERM; wait`;
    const { inbox, advance } = await stageWith({ ...sh(script), cwd, timeout: "3s" });
    const syncing = inbox.sync();
    await expect.poll(() => existsSync(join(cwd, "pid"))).toBe(true);
    const pid = Number(readFileSync(join(cwd, "pid"), "utf8"));
    expect(isRunning(pid)).toBe(true);
    await advance(3000);
    expect(statesOf((await syncing).wakes)).toEqual(["uncertain"]);
    await expect.poll(() => isRunning(pid)).toBe(false);
  });

  test("a function is told of its timeout, and is not waited for", async () => {
    const signals: AbortSignal[] = [];
    const { handler } = recorder((_, signal) => signals.push(signal) && gate().opened);
    const { inbox, advance } = await stageWith({ handler, timeout: "3s" });
    const syncing = inbox.sync();
    await expect.poll(() => signals).toHaveLength(1);
    await advance(3000);
    expect(statesOf((await syncing).wakes)).toEqual(["uncertain"]);
    expect(signals[0]?.aborted).toBe(true);
  });

  test("a receiver's output is bounded, and no part of the key is stored from it", async () => {
    const { openLinear } = await newStage(engine);
    const env = { KEY: "", PAD: "x".repeat(470) };
    const whole = { ...sh('echo "bad key=$KEY" >&2; exit 1'), env };
    const halved = { ...sh('echo "$KEY $PAD" >&2; exit 1'), env };
    const loud = () => Promise.reject(new Error("word ".repeat(100_000)));
    const consumers = { whole: { wake: whole }, halved: { wake: halved }, loud: { wake: loud } };
    const { inbox, simulator } = await openLinear({ consumers });
    env.KEY = simulator.apiKey;
    await inbox.reload();
    simulator.comment();
    await inbox.sync();
    const stored = JSON.stringify(await inbox.wakes());
    expect(statesOf(await inbox.wakes())).toEqual(["uncertain", "uncertain", "uncertain"]);
    expect(stored).toContain("bad key=[secret]");
    expect(stored).not.toContain(simulator.apiKey.slice(-12));
    expect(stored.length).toBeLessThan(4000);
  });
});
