import { InboxError } from "@linear-inbox/core";
import { hasConsumer, labelColumn, type Store, type Tx, unknownConsumer } from "@linear-inbox/store";
import { unhold } from "./loop-guard.js";

/** The ids, in their column form, of the issues that have this identifier or id. */
export async function requireIssue({ db }: Tx, issue: string): Promise<string[]> {
  const label = labelColumn(issue.trim());
  const having = (column: "issue" | "issue_id") =>
    db.selectFrom("records").select("issue_id").where(column, "=", label);
  const rows = await having("issue").union(having("issue_id")).execute();
  if (rows.length > 0) return rows.flatMap(({ issue_id }) => issue_id ?? []);
  throw new InboxError("usage", `the inbox holds no record of issue ${issue.slice(0, 100)}`, {
    fix: "Give its identifier, such as ENG-123, as the notice shows it.",
  });
}

/** Starts the loop guard's count for an issue afresh, and lets its held records flow. */
export function releaseIssue(store: Store, issue: string, only?: string): Promise<{ released: number }> {
  return store.write(async (tx) => {
    const { db } = tx;
    if (only !== undefined && !(await hasConsumer(tx, only))) throw unknownConsumer(only);
    const ids = await requireIssue(tx, issue);
    const consumers = only ? [{ name: only }] : await db.selectFrom("consumers").select("name").execute();
    let released = 0;
    for (const { name: consumer } of consumers) {
      for (const issue_id of ids) {
        for (const table of ["issue_wakes", "loop_notices"] as const)
          await db
            .deleteFrom(table)
            .where((eb) => eb.and({ consumer, issue_id }))
            .execute();
        released += await unhold(tx, consumer, issue_id);
      }
    }
    return { released };
  });
}
