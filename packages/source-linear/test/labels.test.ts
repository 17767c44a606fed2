import { expect, test } from "vitest";
import { present, started } from "./harness.js";

test.each([true, false])(
  "with labels %s, a poll and a webhook give them or ask nothing of them",
  async (labels) => {
    const inbox = await started({ webhook: { secret: "secret" } });
    const { sim } = inbox;
    const issue = sim.addIssue({ labels: ["bug", "agent"] });
    sim.comment({ issue });
    await inbox.poll({ labels });
    await inbox.receive(sim.webhook("secret").delegation({ issue }), { labels });
    const expected = labels ? issue.labels.map((name) => ({ id: expect.any(String), name })) : undefined;
    const given = inbox.events.flatMap(({ scope, data }) => [scope?.labels, data.issue?.labels]);
    expect(given).toEqual([expected, expected, expected, expected]);
    expect(sim.requests.some(({ query }) => /label(Ids|s)/i.test(query))).toBe(labels);
  },
);

test("with labels, an idle poll is one request of under 700 points", async () => {
  const inbox = await started();
  const { quotas } = await inbox.poll({ labels: true });
  expect(quotas).toHaveLength(1);
  expect(present(quotas[0]).cost).toBeLessThan(700);
});
