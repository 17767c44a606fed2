import type { InboxRecord, RunResult } from "@linear-inbox/core";
import { recordLines, runLines } from "../format.js";
import type { Output } from "../output.js";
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

  return onStage(
    { logger: { ...output.logger, info: (line) => say([line]) } },
    async ({ simulator, inbox }) => {
      const runs: RunResult[] = [];
      const records: InboxRecord[] = [];
      const consumer = await inbox.consumer();
      async function sync(): Promise<void> {
        const result = await inbox.sync({ force: true });
        runs.push(...result.runs);
        say(result.runs.flatMap(runLines));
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

      scene("A mention makes two notifications but one record, and a bot's comment is filtered");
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

      await output.result({ runs, records }, () => [NEXT_STEPS]);
    },
  );
}
