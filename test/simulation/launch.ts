import { type Feedback, InboxError, messageOf, SECOND, sleep } from "@linear-inbox/core";
import type { Inbox, InboxOptions } from "@linear-inbox/host";
import type { ConsumerConfig } from "../../packages/config/src/index.js";
import { applySettings, createHost } from "../../packages/host/src/host.js";
import { inboxOf } from "../../packages/host/src/inbox.js";
import { loadSettings } from "../../packages/host/src/load-settings.js";
import { type ConsumerPlan, HOME_TEAM, LEAD, STAND_IN, TIMEOUT_MS } from "./plan.js";
import { Process } from "./process.js";
import { handlerOf, onStopOf } from "./receivers.js";
import type { World } from "./world.js";

export interface Running {
  inbox: Inbox;
  process: Process;
  /** Loads the plan as it now stands. */
  reload(): Promise<void>;
}

function consumerConfig(world: World, process: Process, consumer: ConsumerPlan): ConsumerConfig {
  const { kind, events, markRead, following, attempts, maxRecords, maxPerIssue } = consumer;
  if (kind === "reader") return { match: { events }, markRead };
  const { per, concurrency, order, stopOn } = consumer;
  const onStop = consumer.onStop ? onStopOf(world, process) : undefined;
  const receiver =
    kind === "session" ? { mcp: true } : { handler: handlerOf(world, process, consumer), onStop };
  const lanes = { per, stopOn, ...(per !== "consumer" && { concurrency, order }) };
  const onUncertain = consumer.resumes ? "resume" : attempts > 1 ? "retry" : "hold";
  const rules = {
    following,
    when: consumer.when,
    blocked: consumer.waitsForBlockers && per === "issue" ? ("wait" as const) : undefined,
    feedback: consumer.replies ? (["reply", "failure"] satisfies Feedback[]) : undefined,
    onMessage: consumer.interrupts ? ("interrupt" as const) : undefined,
    maxRecords,
    maxPerIssue,
    maxAttempts: attempts,
    timeout: `${TIMEOUT_MS / SECOND}s`,
  };
  const teams = consumer.hasOneTeam ? [HOME_TEAM] : undefined;
  return { match: { events, teams }, markRead, wake: { ...receiver, ...rules, ...lanes, onUncertain } };
}

function optionsOf(world: World, process: Process): InboxOptions {
  const { workspace, store } = world;
  const { plan } = process;
  return {
    database: store.label,
    sources: plan.sources.map((name) => workspace.sourceOf(name)),
    consumers: Object.fromEntries(
      plan.consumers.map((one) => [one.name, consumerConfig(world, process, one)]),
    ),
    routes: plan.routed
      ? {
          default: STAND_IN,
          projects: { [plan.leadsBilling ? "Billing*" : "Search*"]: LEAD },
          fallbackAfter: "30s",
        }
      : undefined,
    messageTtlDays: plan.messageTtlDays,
    shutdownGrace: "2s",
  };
}

/** Starts a process that opens the inbox, does one job and closes it. A steady one meets no mishap. */
export function launch(
  world: World,
  job: string,
  work: (running: Running) => Promise<unknown>,
  { steady = false, machine = world.dice.pick(world.machines) } = {},
): void {
  const process = new Process(world, job, steady, machine);
  const { dice, journal, receipts } = world;

  async function main(): Promise<void> {
    const options = optionsOf(world, process);
    const settings = await loadSettings(options);
    await applySettings(process.store, settings);
    const inbox = inboxOf(createHost(process.store, process.runtime, settings), options);
    let reloading: Promise<unknown> = Promise.resolve();
    // One at a time, so that `process.plan` is the plan that is being applied.
    function reload(): Promise<void> {
      const done = reloading.then(() => {
        process.plan = structuredClone(world.plan);
        Object.assign(options, optionsOf(world, process));
        return inbox.reload();
      });
      reloading = done.catch(() => {});
      return done;
    }
    await work({ inbox, process, reload }).finally(async () => {
      const { failures } = process;
      process.isClosing = true;
      await inbox.close();
      receipts.checkStored(process, process.failures - failures);
    });
    // A program may go on after it has closed its inbox, and then so does a function that was cut short.
    if (process.working > 0 && dice.chance(0.5)) {
      journal.count("receiver outlives its inbox", process.name);
      await sleep(process.clock, 60 * SECOND);
    }
  }

  journal.say(`${process.name} starts ${process.machine.name}`);
  void main()
    .catch((error: unknown) => {
      // A command may lose a race, as when it retries a wake that was just acknowledged.
      const isRefusal = error instanceof InboxError && ["storage", "usage"].includes(error.code);
      journal.say(`${process.name} fails: ${messageOf(error)}`);
      journal.check(isRefusal && (!steady || process.isCutOff), "settles", `${process.name} threw ${error}`);
    })
    .finally(() => {
      process.dead = true;
      journal.say(`${process.name} ends`);
    });
}
