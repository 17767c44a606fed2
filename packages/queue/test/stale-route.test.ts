import { linear } from "@linear-inbox/source-linear";
import { expect, test } from "vitest";
import { newStage, recorder } from "../../../test/support/wake-stage.js";

test("a mention that kept a former lead's route reaches the default when that lead alone changes", async () => {
  const { openLinear, open } = await newStage("sqlite");
  const [main, lead] = [recorder(), recorder()];
  const settings = (projects, following) => ({
    consumers: {
      main: { wake: { handler: main.handler, coalesce: 0 } },
      lead: { match: { events: ["mentioned"] }, wake: { handler: lead.handler, coalesce: 0, following } },
    },
    routes: { default: "main", projects },
  });
  const { inbox, simulator } = await openLinear(settings({ Tax: "lead" }, false));
  const sources = [linear({ apiKey: simulator.apiKey, apiUrl: simulator.url })];
  const syncWith = async (following) =>
    (await open({ ...settings({ Other: "lead" }, following), sources, fetch: simulator.fetch })).sync();
  const issue = simulator.addIssue({ project: simulator.addProject({ name: "Tax" }) });
  simulator.mention({ issue, mentionVisibleAfterMs: 5000 });
  await inbox.sync();
  simulator.advance(5000);
  await syncWith(false);
  await syncWith(true);
  expect([main, lead].map(({ wakes }) => wakes.flatMap(({ records }) => records[0].event))).toEqual([
    ["mentioned"],
    [],
  ]);
});
