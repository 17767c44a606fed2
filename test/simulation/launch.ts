import { InboxError, messageOf } from "@linear-inbox/core";
import type { Inbox, InboxOptions } from "@linear-inbox/host";
import type { ConsumerConfig } from "../../packages/config/src/index.js";
import { createHost, registerNames } from "../../packages/host/src/host.js";
import { inboxOf } from "../../packages/host/src/inbox.js";
import { loadSettings } from "../../packages/host/src/load-settings.js";
import { type ConsumerPlan, LEAD, STAND_IN } from "./plan.js";
import { Process } from "./process.js";
import { handlerOf } from "./receivers.js";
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
  const receiver =
    kind === "session" ? { mcp: true } : { handler: handlerOf(world, process, { ...consumer }) };
  const onUncertain = attempts > 1 ? "retry" : "hold";
  const rules = { following, maxRecords, maxPerIssue, maxAttempts: attempts, timeout: "40s" };
  return { match: { events }, markRead, wake: { ...receiver, ...rules, onUncertain } };
}

function optionsOf(world: World, process: Process): InboxOptions {
  const { plan, workspace, store } = world;
  return {
    database: store.label,
    sources: plan.sources.map((name) => workspace.sourceOf(name)),
    consumers: Object.fromEntries(
      plan.consumers.map((one) => [one.name, consumerConfig(world, process, one)]),
    ),
    routes: plan.routed
      ? { default: STAND_IN, projects: { "Billing*": LEAD }, fallbackAfter: "30s" }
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
  { steady = false } = {},
): void {
  const process = new Process(world, job, steady);
  const { journal } = world;

  async function main(): Promise<void> {
    const options = optionsOf(world, process);
    const settings = await loadSettings(options);
    await registerNames(process.store, settings);
    const inbox = inboxOf(createHost(process.store, process.runtime, settings), options);
    const reload = (): Promise<void> => {
      Object.assign(options, optionsOf(world, process));
      return inbox.reload();
    };
    await work({ inbox, process, reload }).finally(() => inbox.close());
  }

  journal.say(`${process.name} starts`);
  void main()
    .catch((error: unknown) => {
      // A command may lose a race, as when it retries a wake that was just acknowledged.
      const isRefusal = error instanceof InboxError && ["storage", "usage"].includes(error.code);
      journal.say(`${process.name} fails: ${messageOf(error)}`);
      journal.check(isRefusal && !steady, "settles", `${process.name} threw ${error}`);
    })
    .finally(() => {
      process.dead = true;
    });
}
