import type { Simulator } from "@linear-inbox/simulator";

const STATES = {
  triage: { name: "Triage", type: "triage" },
  todo: { name: "Todo", type: "unstarted" },
  started: { name: "In Progress", type: "started" },
  review: { name: "In Review", type: "started" },
  done: { name: "Done", type: "completed" },
};

const TRACE = `It fails in the refresh path:

\`\`\`
TokenError: signature does not match
    at refreshSession (auth/session.ts:88)
\`\`\``;

const TIMINGS = `Timings from staging:

| Rows | Before | After |
|---|---|---|
| 10,000 | 4.1 s | 0.6 s |
| 100,000 | timeout | 5.2 s |

Still to do:

- stream the file
- keep the column order`;

/** Invents a small company. Each call of the result makes the next thing happen there, round and round. */
export function workday(simulator: Simulator): () => void {
  const person = (role: string) => simulator.addUser({ name: `Demo ${role}` });
  const [designer, engineer, lead, support] = ["Designer", "Engineer", "Lead", "Support"].map(person);
  const issue = (key: string, name: string, title: string, state: keyof typeof STATES, description: string) =>
    Object.assign(simulator.addIssue({ team: simulator.addTeam({ key, name }), title, description }), {
      state: STATES[state],
    });
  const login = issue(
    "ENG",
    "Engineering",
    "Login fails after a password reset",
    "started",
    "The cookie keeps the **old token**.",
  );
  const exports = issue(
    "ENG",
    "Engineering",
    "CSV export times out on large workspaces",
    "review",
    "Exports of more than 50,000 rows never finish.",
  );
  const empty = issue(
    "DES",
    "Design",
    "Empty states for the billing page",
    "todo",
    "Cover three cases: *no plan*, *no invoices* and *payment failed*.",
  );
  const certificate = issue(
    "OPS",
    "Operations",
    "Rotate the staging certificate",
    "triage",
    "It expires on Friday. The steps are in `runbooks/tls.md`.",
  );
  const invoices = issue(
    "SUP",
    "Support",
    "Invoices show the wrong currency",
    "done",
    "Reported by three customers this week.",
  );
  login.priority = 1;

  const scenes = [
    () => simulator.assign({ issue: login, actor: lead }),
    () => simulator.comment({ issue: exports, actor: engineer, body: TIMINGS }),
    () => simulator.comment({ issue: login, actor: { bot: "Deploy bot" }, body: "Deployed to staging." }),
    () =>
      simulator.mention({
        issue: empty,
        actor: designer,
        body: "@agent can you draft the copy? The layout is in [the spec](https://example.com/spec).",
      }),
    () => simulator.assign({ issue: certificate, actor: lead }),
    () => simulator.comment({ issue: login, actor: engineer, body: TRACE }),
    () => {
      const { comment: parent } = simulator.comment({
        issue: invoices,
        actor: support,
        body: "Is the fix live for everyone?",
      });
      simulator.advance(1);
      simulator.comment({
        issue: invoices,
        actor: engineer,
        parent,
        body: "Yes, since this morning. Old invoices were **not** reissued.",
      });
    },
    () => simulator.assign({ issue: empty, actor: designer }),
    () =>
      simulator.mention({
        issue: login,
        actor: support,
        body: "@agent two more reports, both on Safari. Could `SameSite` be the cause?",
      }),
  ];
  let turn = 0;
  return () => void scenes[turn++ % scenes.length]?.();
}
