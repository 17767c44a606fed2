// Nothing in this folder but the test files imports vitest, so that the soak can run it too.
import { spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { mkdtempSync, realpathSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { type Inbox, type InboxOptions, linear as linearSource, openInbox } from "@linear-inbox/host";
import { type Simulator, startSimulator } from "@linear-inbox/simulator";
import { postgresProbe, sqliteProbe } from "./probe.js";
import { startReceiver } from "./receiver.js";

const COMMAND = fileURLToPath(new URL("../../dist/bin/linear-inbox.js", import.meta.url));
const PATIENCE_MS = 90_000;

export async function until(what: string, holds: () => unknown): Promise<void> {
  const deadline = Date.now() + PATIENCE_MS;
  while (!(await holds())) {
    if (Date.now() > deadline) throw new Error(`gave up waiting until ${what}`);
    await sleep(25);
  }
}

export interface SiteOptions {
  /** A Postgres URL, to make a schema in. Without it the inbox is a SQLite file. */
  server?: string | undefined;
  seed?: number;
  /** Added to the source's keys. */
  linear?: object;
  /** Added to the keys of the consumer's `wake`. */
  wake?: object;
  /** Whether the receiver is a command. If not, it is called over HTTP. */
  command?: boolean;
  /** How many issues `arrive` spreads its events over. Default 1. */
  issues?: number;
}

export interface StartOptions {
  /** A program and its arguments, which run the command. */
  under?: string[];
  user?: { uid: number; gid: number };
  /** Another way to the same database. */
  database?: string;
  env?: NodeJS.ProcessEnv;
  /** Makes it the leader of a process group. */
  detached?: boolean;
}

export type Site = Awaited<ReturnType<typeof newSite>>;
export type Process = ReturnType<Site["start"]>;

async function newSite({ server, seed = 1, linear, wake, command, issues = 1 }: SiteOptions) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "linear-inbox-faults-")));
  const name = `faults_${randomBytes(6).toString("hex")}`;
  const url = server ? new URL(server) : undefined;
  url?.searchParams.set("schema", name);
  url?.searchParams.set("application_name", name);
  const database = url?.href ?? join(folder, "inbox.db");
  const probe = server ? postgresProbe(server, name) : sqliteProbe(database);
  const simulator = await startSimulator({ seed, quota: false });
  const places = issues === 1 ? [undefined] : Array.from({ length: issues }, () => simulator.addIssue());
  const receiver = await startReceiver();
  const processes = new Set<{ stop(signal: NodeJS.Signals): Promise<unknown> }>();

  const source = { enabled: true, api_url: simulator.url, schedule: "200ms", batch_size: 5, ...linear };
  const target = command ? { exec: receiver.commands.exec } : { http: receiver.http };
  const rules = { ...target, coalesce: "0ms", max_records: 5, max_per_issue: 0, ...wake };

  /** Replaces a config file with the site's database and source, and `sections`. */
  function configure(sections: object, file = "config.yaml"): void {
    const config = { database: "${DATABASE}", sync: { linear: source }, ...sections };
    writeFileSync(join(folder, `${file}.new`), JSON.stringify(config), { mode: 0o644 });
    renameSync(join(folder, `${file}.new`), join(folder, file));
  }
  configure({ consumers: { agent: { wake: rules } } });

  /** The built command, in the background. */
  function start(args: string, options: StartOptions = {}) {
    const [program = "", ...rest] = [...(options.under ?? []), process.execPath, COMMAND, ...args.split(" ")];
    const env = {
      PATH: process.env.PATH,
      HOME: folder,
      LINEAR_API_KEY: simulator.apiKey,
      DATABASE: options.database ?? database,
      ...options.env,
    };
    const child = spawn(program, rest, { cwd: folder, env, detached: options.detached, ...options.user });
    const output = { stdout: "", stderr: "" };
    for (const stream of ["stdout", "stderr"] as const) {
      child[stream].setEncoding("utf8").on("data", (text: string) => {
        output[stream] += text;
      });
    }
    const finished = new Promise<{ code: number | null } & typeof output>((resolve, reject) => {
      child.on("error", reject).on("close", (code) => {
        processes.delete(started);
        resolve({ code, ...output });
      });
    });
    const stop = (signal: NodeJS.Signals = "SIGTERM") => {
      child.kill(signal);
      return finished;
    };
    const started = { child, output, finished, stop };
    processes.add(started);
    return started;
  }

  const run = (args: string, options?: StartOptions) => start(args, options).finished;

  return {
    folder,
    database,
    probe,
    simulator,
    receiver,
    /** The keys of `agent`'s `wake`. */
    wake: rules,
    configure,
    start,
    run,
    /** The command to its end. It must succeed. */
    async succeed(args: string, options?: StartOptions): Promise<void> {
      const { code, stdout, stderr } = await run(args, options);
      if (code !== 0) throw new Error(`\`${args}\` exited ${code}: ${stdout}${stderr}`);
    },
    /** The library on the same database, with no source. */
    async look<T>(work: (inbox: Inbox) => Promise<T>, at = database): Promise<T> {
      const inbox = await openInbox({ database: at });
      return work(inbox).finally(() => inbox.close());
    },
    /** One poll by the library, which wakes no one. It costs less than a process. */
    async poll(options?: InboxOptions, { force = false } = {}): Promise<void> {
      const sources = [linearSource({ apiKey: simulator.apiKey, apiUrl: simulator.url })];
      const inbox = await openInbox({ database, sources, ...options });
      await inbox.sync({ wake: false, force }).finally(() => inbox.close());
    },
    /** Comments, with now and then an assignment or a mention, three to a millisecond. */
    arrive(count: number, body = "Please have a look."): void {
      for (let at = 0; at < count; at++) {
        if (at % 3 === 0) simulator.advance(1);
        const issue = places[at % issues];
        if (at % 7 === 3) simulator.assign({ issue });
        else if (at % 7 === 5) simulator.mention({ issue, body });
        else simulator.comment({ issue, body });
      }
    },
    /** A comment that is later than the one before. */
    say(body: string, options?: Parameters<Simulator["comment"]>[0]) {
      simulator.advance(10);
      return simulator.comment({ body, ...options });
    },
    /** Keeps back Linear's answer to one request, the nth from now, until `release`. */
    async holdRequest(nth = 1): Promise<{ release(): void }> {
      let seen = 0;
      let held: { release(): void } | undefined;
      const off = simulator.onRequest(async () => {
        if (++seen === nth) await new Promise<void>((release) => (held = { release }));
      });
      await until("Linear is asked", () => held).finally(off);
      return { release: () => held?.release() };
    },
    async close(): Promise<void> {
      await Promise.allSettled([...processes].map(({ stop }) => stop("SIGKILL")));
      await Promise.all([simulator.close(), receiver.close(), probe.close()]);
      rmSync(folder, { recursive: true, force: true });
    },
  };
}

/** One installation: a Linear, a database, and a consumer `agent` whose receiver keeps a log of its own. */
export async function withSite<T>(options: SiteOptions, work: (site: Site) => Promise<T>): Promise<T> {
  const site = await newSite(options);
  return work(site).finally(site.close);
}
