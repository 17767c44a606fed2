import { EventEmitter, once } from "node:events";
import { type Logger, SECOND, type WakeHandler } from "@linear-inbox/core";
import type { WakeEntry } from "@linear-inbox/host";
import { onStage } from "./stage.js";

const PATIENCE_MS = 30 * SECOND;

interface Narrator {
  scene(title: string): void;
  say(lines: string[]): void;
  logger: Logger;
}

/** A consumer with `per: issue`, whose agent works until the story tells it to finish, or it is cut short. */
export async function showLanes({ scene, say, logger }: Narrator): Promise<WakeEntry[]> {
  const agent = new EventEmitter();
  const happens = (event: string) => once(agent, event, { signal: AbortSignal.timeout(PATIENCE_MS) });
  const handler: WakeHandler = async ({ lane: { issue, turn }, records, resumed }, { signal }) => {
    const begins = resumed ? "resumes with" : "starts on";
    say([`${issue}, turn ${turn}: ${begins} ${records.map(({ summary }) => summary).join("; ")}`]);
    const finishing = once(agent, `finish ${issue}`, { signal });
    agent.emit(`started ${issue}`);
    await finishing.catch(() => {});
    say([`${issue}, turn ${turn}: ${signal.aborted ? "is told to end" : "is done"}`]);
    agent.emit(`ended ${issue}`);
  };

  const wakes: WakeEntry[] = [];
  const rules = { per: "issue", when: "addressed", onUncertain: "resume", onMessage: "interrupt" } as const;
  const consumers = { coder: { wake: { ...rules, handler, coalesce: 0 } } };
  await onStage({ consumers, logger, shutdownGrace: 0 }, async ({ simulator, inbox }) => {
    const poll = () => inbox.sync({ force: true, wake: false });
    const actor = simulator.addUser({ name: "Demo Teammate" });
    const search = simulator.addIssue({ title: "Speed up the search" });
    const billing = simulator.addIssue({ title: "Rewrite the billing page" });
    await poll();

    scene("With `per: issue`, two issues are worked on at once");
    simulator.assign({ issue: search, actor });
    simulator.assign({ issue: billing, actor });
    const bothStarted = Promise.all(
      [search, billing].map(({ identifier }) => happens(`started ${identifier}`)),
    );

    async function story(): Promise<void> {
      await bothStarted;

      scene(`Chat on ${search.identifier} wakes nobody`);
      const chat = `@${simulator.addUser({ name: "Demo Designer" }).displayName} do we still meet at noon?`;
      simulator.comment({ issue: search, actor, body: chat });
      await poll();
      say([`"${chat}" is stored, and the agent works on.`]);

      scene(`A correction on ${search.identifier} cuts in`);
      const correction = "@agent wrong table! It is users_old.";
      say([`"${correction}"`]);
      simulator.mention({ issue: search, actor, body: correction });
      await Promise.all([happens(`started ${search.identifier}`), poll()]);
      const done = happens(`ended ${search.identifier}`);
      agent.emit(`finish ${search.identifier}`);
      await done;

      scene(`"@agent stop" on ${billing.identifier} ends the work on it`);
      simulator.mention({ issue: billing, actor, body: "@agent stop" });
      await Promise.all([happens(`ended ${billing.identifier}`), poll()]);
    }
    const [worked] = await Promise.all([inbox.sync({ force: true }), story()]);
    wakes.push(...worked.wakes);
  });
  return wakes;
}
