import type { InboxRecord, RunResult } from "@linear-inbox/core";
import type { InboxOptions, WakeEntry } from "@linear-inbox/host";
import { recordLines, runLines, wakeLine } from "../format.js";
import type { Output } from "../output.js";
import { showLanes } from "./lanes.js";
import { onStage } from "./stage.js";

const NEXT_STEPS = `
That was a simulated Linear. For a real workspace, make an API key (best for a service account), then:

  export LINEAR_API_KEY=lin_api_…
  linear-inbox doctor     # in a clone: npm start -- doctor
  linear-inbox sync       # the first run is a baseline; --since 3d imports the past
  linear-inbox read`;

export function runDemo(output: Output): Promise<void> {
  const say = (lines: string[]): void => output.say(lines.map((line) => `  ${line}`.trimEnd()).join("\n"));
  const scene = (title: string): void => output.say(`\n== ${title}`);

  let answer = async (_seq: number): Promise<void> => {};
  const agent: InboxOptions["consumers"] = {
    agent: {
      match: { events: ["mentioned"] },
      async wake({ id, records }) {
        say([`The agent is woken by ${id}, for: ${records.map(({ summary }) => summary).join("; ")}`]);
        for (const { seq } of records) await answer(seq);
      },
    },
  };

  return onStage(
    { consumers: agent, logger: { ...output.logger, info: (line) => say([line]) } },
    async ({ simulator, inbox }) => {
      const runs: RunResult[] = [];
      const records: InboxRecord[] = [];
      const wakes: WakeEntry[] = [];
      answer = async (seq) => {
        const { url } = await inbox.reply(seq, "On it.");
        say([`It replies "On it." in the thread: ${url}`]);
      };
      const consumer = await inbox.consumer();
      async function sync(): Promise<void> {
        const result = await inbox.sync({ force: true });
        runs.push(...result.runs);
        wakes.push(...result.wakes);
        say([...result.runs.flatMap(runLines), ...result.wakes.map(wakeLine)]);
        const page = await consumer.read({ ack: true });
        records.push(...page.records);
        if (page.records.length > 0)
          say(["The consumer reads and acknowledges:", "", ...page.records.flatMap(recordLines)]);
      }

      output.say(`Polling a simulated Linear at ${simulator.url} into a temporary database.`);
      const actor = simulator.addUser({ name: "Demo Teammate" });
      const issue = simulator.addIssue({
        title: "Login fails after a password reset",
        description: "The session cookie keeps the old token.",
      });

      scene("The first poll marks the starting point");
      await sync();

      scene("An issue is assigned to the agent");
      simulator.assign({ issue, actor });
      await sync();

      scene("A mention makes two notifications but one record, and wakes the agent; a bot is filtered");
      simulator.mention({ issue, actor, body: "@agent can you take this today?" });
      simulator.comment({ issue, actor: { bot: "Deploy bot" }, body: "Deployed to staging." });
      await sync();

      scene("Linear is down while a comment is written");
      simulator.fail("outage", { times: Number.POSITIVE_INFINITY });
      simulator.comment({ issue, actor, body: "It only happens in Safari." });
      await sync();

      scene("Linear is back, and nothing was lost");
      simulator.recover();
      await sync();

      wakes.push(...(await showLanes({ scene, say, logger: { ...output.logger, info() {} } })));

      await output.result({ runs, records, wakes }, () => [NEXT_STEPS]);
    },
  );
}
