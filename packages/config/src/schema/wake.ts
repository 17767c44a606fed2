import {
  DAY,
  FEEDBACK,
  type LaneEndHandler,
  option,
  refusal,
  STOP_KINDS,
  type StopHandler,
  type WakeHandler,
} from "@linear-inbox/core";
import { Webhook } from "standardwebhooks";
import * as z from "zod";
import { repositorySchema } from "./repository.js";

const { argument, callback, code, command, duration, flag, list, map, number, path, section } = option;
const { text, textThat, word } = option;

export const SIGNING_SECRET_FIX = "Make one with: echo whsec_$(openssl rand -base64 32)";

function isSigningSecret(value: string): boolean {
  try {
    new Webhook(value);
    return /^(whsec_)?[A-Za-z0-9+/]+=*$/.test(value);
  } catch {
    return false;
  }
}

const url = textThat(
  (value) => URL.canParse(value) && /^https?:$/.test(new URL(value).protocol),
  "is not an http or https URL",
  "Give the receiver's URL.",
);
const signingSecret = textThat(
  isSigningSecret,
  "is missing, or not a Standard Webhooks secret",
  SIGNING_SECRET_FIX,
);
const wait = (least: number) => duration({ least, most: 7 * DAY });

const httpSchema = section("http", {
  /** Each wake is posted here. */
  url,
  /** In the Standard Webhooks form: `whsec_` and then base64. */
  secret: signingSecret,
});

const host = textThat(
  (value) => /^(\*\.)?[\w-]+(\.[\w-]+)*$/.test(value),
  "is not a host's name",
  "Write a name such as packages.example.com or *.example.com, with no scheme, port or path.",
);

const grantsSchema = section("sandbox", {
  /** More files and folders that the agent's commands may read. */
  read: list(path).default([]),
  /** More that they may read and change. */
  write: list(path).default([]),
  /** The hosts that they may reach, such as `packages.example.com` or `*.example.com`. Default: none. */
  hosts: list(host).default([]),
});

/** Unlike other sections that can be switched off, it is on when left out. */
const sandboxSchema = z.union(
  [grantsSchema, flag],
  refusal(
    "must be false, or have only the lists read, write and hosts",
    "Write it as { read: [path], write: [path], hosts: [name] }.",
  ),
);

export const wakeSchema = section("wake", {
  handler: callback<WakeHandler>().optional(),
  /** A coding agent on the `PATH`, run in its sandbox. It changes the defaults of several other keys. */
  agent: word(["claude", "codex"]).optional(),
  /** More arguments for `agent`, such as a model or a spending cap. */
  agentArgs: list(argument).optional(),
  /** What `agent` may reach besides its folder. `false` is for a machine that is itself the sandbox. */
  sandbox: sandboxSchema.optional(),
  /** The git repository in which `agent` works, on a branch for each issue: a URL or path, an entry, or a list of entries of which the first match wins. */
  repository: repositorySchema.optional(),
  /** A program and its arguments. It gets the wake on standard input. */
  exec: command.optional(),
  /** An address that gets each wake as a signed POST. */
  http: httpSchema.optional(),
  /** The receiver is whichever session attaches: `linear-inbox mcp`, or `consumer.waitForWake`. */
  mcp: flag.optional(),
  /** What `exec` reads. Default `json`. */
  input: word(["json", "prompt"]).default("json"),
  /** Added to the environment of `exec` or `agent`, which lacks the sources' keys. */
  env: map(argument).optional(),
  /** The working directory of `exec`. Default: the config file's folder, or without a file the process's own. */
  cwd: path.optional(),
  /** One lane for the consumer, for each `issue` or for each `source`. A lane has one wake at a time. Default `consumer`, or with `agent`, `issue`. */
  per: word(["consumer", "issue", "source"]).optional(),
  /** The most open wakes of this consumer, over all processes. Default 3 with `per`, at most 1,000. */
  concurrency: number(1, 1000).optional(),
  /** Which waiting lane goes next: the one that has waited longest, or the most urgent. Default `oldest`. */
  order: word(["oldest", "priority"]).optional(),
  /** A folder in which each lane gets its own, as the working directory of `exec` or `agent`. Default with `agent`: `./work`. */
  workdir: path.optional(),
  /** What ends the work on an issue. Default: all three if `per` is `issue`, else none. */
  stopOn: list(word(STOP_KINDS)).optional(),
  onStop: callback<StopHandler>().optional(),
  onLaneEnd: callback<LaneEndHandler>().optional(),
  /** Failures of a command in a row, on more than one issue, that pause the consumer. Default 3; 0 for never. */
  pauseAfter: number(0, 1000).default(3),
  /** Give each wake its issue as it stands, with comments, labels and blockers. Default: true if `per` is `issue`. */
  context: flag.optional(),
  /** Your own text, which opens the prompt. */
  instructions: text.optional(),
  /** A file that holds the instructions, read for each wake. */
  instructionsFile: path.optional(),
  /** What to show at the source: `seen`, `start`, `reply` and `failure`. Default: nothing, or with `agent` all four. */
  feedback: list(word(FEEDBACK)).optional(),
  /** With `false`, records wait and nothing is woken. */
  following: flag.default(true),
  /** Records that arrive this soon after the first go out with it. Default 1500ms. */
  coalesce: wait(0).prefault("1500ms"),
  /** The most records in one wake. Default 40, at most 1,000. */
  maxRecords: number(1, 1000).default(40),
  /** How long a receiver has for one wake. Default 1h. */
  timeout: wait(1).prefault("1h"),
  /** Which records wake it: only requests to the agent, or all. Default `addressed` if `feedback` has `reply`, else `always`. */
  when: word(["addressed", "always"]).optional(),
  /** With `wait`, an assignment waits while its issue has an open blocker. Default `start`, or with `agent`, `wait`. */
  blocked: word(["start", "wait"]).optional(),
  /** `resume` is for a receiver that can take up its own unfinished work, and `retry` for one that can take any repeat. Default `hold`, or with `agent`, `resume`. */
  onUncertain: word(["hold", "resume", "retry"]).optional(),
  /** With `interrupt`, a new request cuts in on the work at hand. It needs `resume`. Default `queue`, or with `agent`, `interrupt`. */
  onMessage: word(["queue", "interrupt"]).optional(),
  /** How often a wake is tried with `retry`, or through crashes with `resume`. Default 3. */
  maxAttempts: number(1, 100).default(3),
  /** Wakes an hour for one issue, past which its records are held. Default 20; 0 for no limit. */
  maxPerIssue: number(0, 1_000_000).default(20),
  /** How long a shutdown waits for this receiver. Default: the inbox's. */
  shutdownGrace: wait(0).optional(),
});

/** Give exactly one of `handler`, `agent`, `exec`, `http` and `mcp`. */
export interface WakeOptions<Data = unknown> extends Omit<z.input<typeof wakeSchema>, "handler"> {
  /** Called by `start` and `sync`. Its `signal` aborts at the timeout, at a stop, and when the shutdown grace ends. */
  handler?: WakeHandler<Data> | undefined;
}

export type CheckedWake = z.output<typeof wakeSchema>;

const { maxAttempts, maxPerIssue, timeout, per, concurrency, order, workdir, stopOn, context } =
  wakeSchema.shape;

export const eachSchema = section("each", {
  signal: code<AbortSignal>((value) => value instanceof AbortSignal, "an AbortSignal").optional(),
  maxAttempts,
  maxPerIssue,
  timeout,
  per,
  concurrency,
  order,
  workdir,
  stopOn,
  context,
});
