import { type KnownIssue, labelColumn, type Store } from "@linear-inbox/store";
import { hasConsumer } from "../consumers.js";
import { unknownConsumer } from "../unknown-consumer.js";
import { unhold } from "./loop-guard.js";

/** Starts the loop guard's count for an issue afresh, and lets its held records flow. */
export function releaseIssue(
  store: Store,
  issues: readonly KnownIssue[],
  only?: string,
): Promise<{ released: number }> {
  return store.write(async (tx) => {
    const { db } = tx;
    if (only !== undefined && !(await hasConsumer(tx, only))) throw unknownConsumer(only);
    const ids = issues.map(({ id }) => labelColumn(id));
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
