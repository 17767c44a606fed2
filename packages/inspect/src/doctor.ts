import {
  DEFAULT_SCHEDULE,
  type Finding,
  InboxError,
  pasteable,
  type Runtime,
  SECOND,
  type Source,
  toFault,
  withDeadline,
} from "@linear-inbox/core";
import type { ConsumerStatus } from "@linear-inbox/queue";
import type { Inspected, Setup } from "./inspected.js";
import { laneLines } from "./lane-lines.js";
import type { SourceStatus } from "./source-status.js";
import { status } from "./status.js";

const CHECK_MS = 45 * SECOND;

export function findingOf(error: unknown, subject: string): Finding {
  const { message, fix } = toFault(error, "api");
  return { level: "error", message: `${subject}: ${message}`, fix };
}

/** `prefix` goes before each fault that the source reports. */
async function checkSource(source: Source, runtime: Runtime, prefix: string): Promise<Finding[]> {
  const plain: Finding = {
    level: "ok",
    message: `Source ${source.name}: schedule ${source.schedule ?? DEFAULT_SCHEDULE}`,
  };
  const expired = (): Error => new InboxError("timeout", "the check got no answer");
  try {
    const findings = await withDeadline(
      { clock: runtime.clock, ms: CHECK_MS, expired },
      (signal) => source.check?.({ ...runtime, signal, onQuota() {} }) ?? [plain],
    );
    return findings.map((one) => (one.level === "ok" ? one : { ...one, message: prefix + one.message }));
  } catch (error) {
    return [findingOf(error, `Source ${source.name}`)];
  }
}

/** Really tries each source. `noteOf` gives what to add to the line of one that works. */
export async function checkSources(
  { sources, idleSources, nothingToPoll }: Setup,
  runtime: Runtime,
  noteOf: (source: Source) => string,
): Promise<Finding[]> {
  const idle = idleSources.map(({ name, problem }): Finding => {
    if (problem) return findingOf(problem, `Source ${name} cannot run`);
    const { fix } = nothingToPoll(name);
    return { level: sources.length > 0 ? "ok" : "warn", message: `Source ${name} is off`, fix };
  });

  const checked = await Promise.all(
    sources.map(async (source) => {
      // Among several sources, a fault must say whose it is.
      const prefix = sources.length > 1 ? `Source ${source.name}: ` : "";
      const [first, ...rest] = await checkSource(source, runtime, prefix);
      const suffix = first?.level === "ok" ? noteOf(source) : "";
      return first ? [{ ...first, message: first.message + suffix }, ...rest] : [];
    }),
  );
  return [...checked.flat(), ...idle];
}

function checkHealth({ name, enabled, health, failures, lastError, retryAt }: SourceStatus): Finding[] {
  if (!enabled || !lastError) return [];
  const wait = retryAt
    ? ` It waits until ${retryAt}; ${pasteable(`linear-inbox sync ${name} --force`)} tries now.`
    : "";
  return [
    {
      level: health === "failing" ? "error" : "warn",
      message: `Source ${name}: the last ${failures === 1 ? "run" : `${failures} runs`} failed (${lastError.code}): ${lastError.message}`,
      fix: `${lastError.fix ?? "Nothing is lost; the next run starts from the same place."}${wait}`,
    },
  ];
}

function checkSkipped({ name, enabled, skipped = [] }: SourceStatus): Finding[] {
  if (!enabled) return [];
  return skipped.map(({ from, to, command }) => ({
    level: "warn",
    message: `Source ${name}: skipped what came from ${from} to ${to}`,
    fix: `Run ${pasteable(command)} to import it.`,
  }));
}

function checkLive({ name, live }: SourceStatus): Finding[] {
  if (!live) return [];
  const message = `Source ${name}: the live socket is ${live.state}${live.detail ? ` (${live.detail})` : ""}`;
  if (live.state === "connected") return [{ level: "ok", message }];
  const fix =
    live.fix ??
    {
      throttled: "It is tried again later.",
      refused:
        "The source may not accept this kind of key on the socket. Set live to false, and use schedule: adaptive.",
      silent: "Check that no proxy or firewall cuts WebSockets.",
      disconnected: `Only ${pasteable("linear-inbox run")} holds it, and reconnects by itself.`,
    }[live.state];
  return [{ level: "warn", message, fix: `${fix} The schedule goes on meanwhile.` }];
}

function checkConsumer(consumer: ConsumerStatus): Finding[] {
  const { name, configured, receiver, attached, lastConsumedAt, unread, uncertain, findings } = consumer;
  const facts = [
    configured ? `configured${receiver ? ` with ${receiver} receiver` : ""}` : "not in the config",
    attached ? "receiver attached" : "no receiver attached",
    `last consumed ${lastConsumedAt ?? "never"}`,
    `${unread} waiting`,
    `${uncertain} uncertain`,
  ];
  const lines = [facts.join("; "), ...laneLines(consumer)];
  return [
    ...lines.map((line): Finding => ({ level: "ok", message: `Consumer ${name}: ${line}` })),
    ...findings.map(({ problem: _, ...finding }) => finding),
  ];
}

export async function checkStore(inbox: Inspected): Promise<Finding[]> {
  try {
    await inbox.store.verify();
    await inbox.store.write(async () => {});
    const { database, problem, lastSeq, sources, consumers } = await status(inbox);
    return [
      problem
        ? { level: "error", message: `Database: ${problem.message}`, fix: problem.fix }
        : { level: "ok", message: `Database: ${database}; newest seq ${lastSeq}` },
      ...sources.flatMap(checkHealth),
      ...sources.flatMap(checkSkipped),
      ...sources.flatMap(checkLive),
      ...sources.flatMap(({ findings = [] }) => findings),
      ...consumers.flatMap(checkConsumer),
    ];
  } catch (error) {
    return [findingOf(error, "Database")];
  }
}
