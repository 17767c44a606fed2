import { HOUR } from "@linear-inbox/core";
import { expect, test } from "vitest";
import { engines } from "../../../test/support/database.js";
import { gate } from "../../../test/support/feed.js";
import { newStage, onIssue, recorder } from "../../../test/support/wake-stage.js";

test.for(engines)("a wake is not begun on a claim from before a sleep, on %s", async (engine) => {
  const { open, source, clock } = await newStage(engine);
  const coder = recorder();
  const answer = gate();
  let briefs = 0;
  source.context = async () => {
    briefs++;
    await answer.opened;
    return { text: `brief ${briefs}` };
  };
  const inbox = await open({ consumers: { coder: { wake: { handler: coder.handler, per: "issue" } } } });
  source.add(onIssue("a", "ENG-1"));
  const synced = inbox.sync();
  await expect.poll(() => briefs).toBe(1);
  await clock.jump(9 * HOUR);
  answer.open();
  await synced;
  expect(coder.wakes).toMatchObject([{ attempt: 1, context: { text: "brief 2" } }]);
  expect(await inbox.wakes()).toMatchObject([{ state: "consumed" }]);
});

test.for(engines)(
  "a shutdown before a function is called leaves its records waiting, on %s",
  async (engine) => {
    const { open, source } = await newStage(engine);
    const coder = recorder();
    let briefs = 0;
    source.context = () => (++briefs === 1 ? new Promise(() => {}) : Promise.resolve({ text: "brief" }));
    const options = { consumers: { coder: { wake: { handler: coder.handler, per: "issue" } } } };
    const first = await open(options);
    source.add(onIssue("a", "ENG-1"));
    const synced = first.sync();
    await expect.poll(() => briefs).toBe(1);
    await Promise.allSettled([first.close(), synced]);
    expect(coder.wakes).toEqual([]);
    expect((await (await open(options)).sync()).wakes).toMatchObject([{ state: "consumed", attempt: 1 }]);
  },
);
