import { isoTime } from "@linear-inbox/core";
import * as z from "zod";
import { listAssigned } from "../adopt/assigned.js";
import { linearTimeSchema } from "../polling/cursor.js";
import { type QueryPart, readAnswer } from "../polling/queries.js";
import { endingsOf, isOwnRemoval } from "../standing/history.js";
import {
  inFullPart,
  pagesSchema,
  turnPart,
  type WatchedRow,
  watchedSchema,
} from "../standing/watch-query.js";
import { move } from "../writes/move.js";
import { changeOf } from "./check-comments.js";
import type { Conversation } from "./check-notifications.js";
import { failed, needed, REPORT_FIX, type Verdict, warned } from "./report.js";
import type { Stage } from "./stage.js";
import { recordOf } from "./watcher.js";

const UPDATED = "query SelftestUpdated($id: String!) { issue(id: $id) { updatedAt } }";
const updatedSchema = z.object({ issue: z.object({ updatedAt: linearTimeSchema }) });

async function ask({ client }: Stage, name: string, part: QueryPart): Promise<z.infer<typeof pagesSchema>> {
  const query = `query ${name}(${part.declarations}) { ${part.fields} }`;
  return readAnswer(pagesSchema, await client().request(query, part.variables));
}

/** The issue as a poll reads it while an agent is at work on it. */
async function readWatched(stage: Stage): Promise<WatchedRow | undefined> {
  const { working } = await ask(stage, "SelftestWatched", inFullPart([stage.issue.id], true, true));
  return readAnswer(z.array(watchedSchema), { data: working?.nodes }).find(({ id }) => id === stage.issue.id);
}

/** Whether the filter with which a poll finds changed issues tells the time before `act` from the time after. */
async function isNoticed(stage: Stage, act: () => Promise<void>): Promise<boolean> {
  const { id } = stage.issue;
  const { updatedAt } = readAnswer(updatedSchema, await stage.client().request(UPDATED, { id })).issue;
  const part = turnPart({ working: [], blocked: [], others: [id] }, isoTime(updatedAt + 1), false);
  const isListed = async (): Promise<boolean> =>
    (await ask(stage, "SelftestChanged", part)).changed?.nodes.some((node) => node.id === id) === true;
  const wasListed = await isListed();
  await act();
  return !wasListed && (await isListed());
}

/** The issue starts out cancelled and the agent's. It is reopened, moved by the agent, taken away and completed. */
export async function checkChanges(stage: Stage, { assigned }: Conversation): Promise<void> {
  const { report, issue, agent, teammateId, unfiltered, context } = stage;
  const entries = async (): Promise<NonNullable<WatchedRow["history"]>["nodes"]> =>
    (await readWatched(stage))?.history?.nodes ?? [];

  async function adopted(): Promise<{ by: string | undefined } | undefined> {
    // The test's issue is among the newest, so one page is enough.
    for await (const { assignments } of listAssigned(unfiltered, context)) {
      const record = assignments.find((it) => it.record.data.issue?.id === issue.id)?.record;
      return record && { by: record.actor?.id };
    }
  }
  await report.check("assigned-issues", "The open issues of the account can be listed", async () => {
    if (await adopted()) return failed("a cancelled one is among them");
    await issue.moveTo("unstarted");
    const found = await adopted();
    if (!found) return failed("one is missing");
    return found.by === teammateId ? undefined : failed("Linear does not say who assigned one");
  });

  await report.check("history-own", "An issue's history names the account for its own move", async () => {
    needed(report.findings.find(({ check, level }) => check === "move" && level === "ok"));
    await move(unfiltered, recordOf(assigned), "backlog", context);
    const latest = (await entries()).find(({ toState }) => toState);
    return latest?.actorId === agent.user.id ? undefined : failed("it does not, so an agent may stop itself");
  });

  await report.check(
    "changed-issues",
    "An issue is listed as changed once it is taken away or closed",
    async () => {
      const noticed = [
        await isNoticed(stage, () => issue.assign(false)),
        await isNoticed(stage, () => issue.moveTo("completed")),
      ];
      return noticed.every(Boolean) ? undefined : failed("the filter on updatedAt gives other issues");
    },
  );

  await report.check(
    "history-actor",
    "An issue's history says who took it away and who closed it",
    async () => {
      const row = await readWatched(stage);
      if (!row) return failed("the issue is not found by its id");
      const named = endingsOf(row, agent.user.id).filter(({ entry }) => entry?.actorId === teammateId);
      return named.length === 2
        ? undefined
        : failed("it does not, so a stop that notifies nobody may be missed");
    },
  );

  await report.check("history-order", "An issue's history is listed newest first", async () => {
    const times = (await entries()).map(({ createdAt }) => createdAt);
    needed(times[1], "it is too short");
    return times.join() === times.toSorted((a, b) => b - a).join()
      ? undefined
      : failed("it is in another order");
  });
}

/** The teammate archives the issue and deletes it, and brings it back each time. */
export async function checkRemovals(stage: Stage, { assigned }: Conversation): Promise<void> {
  const { report, issue, teammateId } = stage;

  async function remove(how: "archive" | "delete"): Promise<Verdict | undefined> {
    const record = recordOf(assigned);
    await issue.remove(how);
    const [row, change] = [await readWatched(stage), await changeOf(stage, record)];
    await issue.restore();
    if (change?.lapse !== "issue-deleted" || (row && !row.trashed && !row.archivedAt))
      return failed("nothing shows it, so an agent may work on");
    if (row && isOwnRemoval(row, teammateId)) return;
    return warned("Linear does not say by whom, so an agent that does it stops itself", REPORT_FIX);
  }
  await report.check("issue-archived", "An archived issue shows that it is", () => remove("archive"));
  await report.check("issue-deleted", "A deleted issue shows that it is", () => remove("delete"));
}
