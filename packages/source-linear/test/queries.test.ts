import { DAY } from "@linear-inbox/core";
import { assertEnumType } from "graphql";
import { expect, test } from "vitest";
import { linearSchema } from "../../../test/support/linear-schema.js";
import { estimateCost } from "../src/client/cost.js";
import { SUBSCRIPTION } from "../src/live/socket.js";
import { KNOWN_TYPES } from "../src/mapping/known-types.js";
import { burst, started } from "./harness.js";
import { auditRequests } from "./query-audit.js";

async function everyKindOfRequest() {
  const inbox = await started(
    {
      types: ["assigned", "documents", "reactions", "projects", "initiatives", "customerNeedCreated"],
      webhook: { secret: "secret" },
    },
    { cutOffBytes: false },
  );
  burst(inbox.sim, 300);
  inbox.sim.comment({ on: { document: "Plan" } });
  await inbox.poll();
  inbox.sim.notify({ type: "customerNeedCreated" });
  inbox.sim.comment({ issue: inbox.sim.addIssue({ labels: ["bug"] }) });
  inbox.sim.comment({ on: { document: "Plan" } });
  await inbox.poll({ sinceMs: DAY, labels: true });
  await inbox.source.check?.(inbox.context());
  const record = await inbox.latest();
  await inbox.source.reply?.(record, "Done").send(inbox.context());
  await inbox.source.markRead?.(record, inbox.context());
  inbox.sim.assign();
  const assignment = await inbox.latest();
  for (const target of [record, assignment]) await inbox.source.react?.(target, "👀", inbox.context());
  await inbox.source.link?.(assignment, { url: "https://example.com" }, inbox.context());
  await inbox.source.start?.(assignment, inbox.context());
  await inbox.source.context?.({ issue: "ENG-1", linksValidMs: DAY, maxLength: 9000 }, inbox.context());
  for (const type of ["projectUpdateMention", "initiativeUpdateMention"]) {
    inbox.sim.notify({ type });
    await inbox.source.reply?.(await inbox.latest(), "Done").send(inbox.context());
  }
  const hook = inbox.sim.webhook("secret");
  await inbox.receive(hook.delegation());
  await inbox.receive(hook.delegation(), { labels: true });
  await inbox.receive(
    hook.reaction({ comment: inbox.sim.react().comment, actor: { external: { name: "Eve" } } }),
  );
  await inbox.source.explain?.({ issue: "ENG-1" }, inbox.context());
  return inbox.sim.requests;
}

test("every request stays under 10,000 points", async () => {
  const requests = await everyKindOfRequest();
  const names = new Set(requests.map(({ operationName }) => operationName));
  expect(names).toEqual(
    new Set([
      "NotificationIds",
      "Notifications",
      "LookUp",
      "Viewer",
      "KeyOwner",
      "Reply",
      "WriteTargets",
      "React",
      "Link",
      "Move",
      "IssueContext",
      "MarkRead",
      "DeliveredIssue",
      "DeliveredUser",
      "DeliveredComment",
      "DeliveredExternalUser",
      "TracedAuthors",
      "TracedIssue",
      "TracedNotifications",
    ]),
  );
  expect(Math.max(...requests.map(({ complexity }) => complexity))).toBeLessThan(10_000);
});

test("no request costs more than the quota share is charged, and an idle poll nearly that", async () => {
  const requests = await everyKindOfRequest();
  const ratioOf = ({ query, variables, complexity }) => estimateCost(query, variables) / complexity;
  const charged = requests.filter(({ operationName }) => operationName !== "WriteTargets");
  expect(charged.filter((request) => ratioOf(request) < 1)).toEqual([]);
  expect(ratioOf(requests.find(({ operationName }) => operationName === "Notifications"))).toBeLessThan(1.2);
});

if (linearSchema) {
  const schema = linearSchema;

  test("every request is valid in Linear's schema, and selects nothing internal or deprecated", async () => {
    expect(auditRequests(schema, await everyKindOfRequest())).toEqual([]);
  });

  test("every notification type that the schema lists is known", () => {
    const listed = assertEnumType(schema.getType("OtherNotificationType")).getValues();
    expect(KNOWN_TYPES).toEqual(expect.arrayContaining(listed.map(({ name }) => name)));
  });

  test("the subscription is valid too", () => {
    expect(auditRequests(schema, [{ query: SUBSCRIPTION, variables: {}, complexity: 1 }])).toEqual([]);
  });

  test.each([
    ["{ notifications { nodes { groupingKey } } }", {}, /groupingKey is internal/],
    ["{ viewer { inviteHash } }", {}, /inviteHash is deprecated/],
    ["{ viewer { nothing } }", {}, /Cannot query/],
    [
      "query ($f: NotificationFilter) { notifications(filter: $f) { nodes { id } } }",
      { f: { team: 1 } },
      /team/,
    ],
  ])("the audit finds the fault in %s", (query, variables, problem) => {
    expect(auditRequests(schema, [{ query, variables, complexity: 1 }]).join()).toMatch(problem);
  });
} else {
  test.skip("the check against Linear's schema is skipped: LINEAR_SCHEMA names no file", () => {});
}
