import { expect, test } from "vitest";
import { newSite } from "./harness.js";

test("Stop ends only the open wake that it names, and the metrics name no issue", async () => {
  const wake = { handler: () => ({ receipt: "delivered" }), per: "issue" as const, concurrency: 2 };
  const { simulator, inbox, get, post, act } = await newSite({ consumers: { agent: { wake } } });
  for (const title of ["a", "b", "c"]) simulator.assign({ issue: simulator.addIssue({ title }) });
  await inbox.sync();
  const [other, { id, issue }] = await inbox.wakes();
  expect((await get("/consumers")).text.match(/action="\/wakes\/stop"/g)).toHaveLength(2);
  const metrics = (await get("/metrics")).text;
  expect(metrics).toContain('running_wakes{consumer="agent"} 2');
  expect(metrics).toContain('queued_lanes{consumer="agent",reason="concurrency"} 1');
  expect(metrics).not.toContain(issue);

  expect((await post("/wakes/stop", { id }, { origin: "http://other.test" })).status).toBe(403);
  expect(await act("/wakes/stop", { id: other.issue })).toContain("there is no wake");
  expect(await act("/wakes/stop", { id })).toContain(`Stopped ${id}`);
  expect(await act("/wakes/stop", { id })).toContain("Nothing was stopped");
  expect(await inbox.wakes()).toMatchObject([{ state: "delivered" }, { id, state: "stopped" }]);
});

test("a pause is on the page and in the metrics", async () => {
  const wake = { exec: ["sh", "-c", "echo allowance spent; exit 1"], pauseAfter: 1 };
  const { simulator, inbox, get } = await newSite({ consumers: { agent: { wake } } });
  for (const title of ["a", "b"]) {
    simulator.assign({ issue: simulator.addIssue({ title }) });
    await inbox.sync();
  }
  expect((await get("/consumers")).text).toMatch(/Paused after failures.*allowance spent.*press “Resume”/s);
  expect((await get("/metrics")).text).toContain('consumer_paused{consumer="agent"} 1');
});
