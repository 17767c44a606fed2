import { expect, test } from "vitest";
import { linearSchema } from "../../../test/support/linear-schema.js";
import { started } from "./harness.js";
import { auditRequests } from "./query-audit.js";

test("listing assigned issues is valid in Linear's schema, and no request is too complex", async () => {
  const inbox = await started();
  const { sim, source } = inbox;
  const { issue } = sim.assign({ issue: sim.addIssue({ labels: ["bug"] }) });
  for (let at = 1; at <= 20; at++) sim.editIssue(issue, { title: `${at}` }, { createdAt: sim.now() + at });
  const labels: unknown[] = [];
  for await (const page of source.assigned?.({ ...inbox.context(), labels: true }) ?? [])
    labels.push(...page.assignments.map(({ record }) => record.scope?.labels));
  expect(labels).toMatchObject([[{ name: "bug" }]]);
  expect(sim.requests.map(({ operationName }) => operationName)).toContain("AssignmentHistory");
  expect(Math.max(...sim.requests.map(({ complexity }) => complexity))).toBeLessThan(10_000);
  if (linearSchema) expect(auditRequests(linearSchema, sim.requests)).toEqual([]);
});
