import type { LinearIssue } from "../mapping/index.js";

export const TITLE = "linear-inbox self-test";
export const DESCRIPTION = "This issue tests notifications, and is archived in a moment. It needs no work.";

/** The options of the self-test's own source, which is the only one to store what happens on its issue. */
export const selftestOptions = new WeakSet<object>();

/** The title alone could be that of real work. */
export function isTestIssue(issue: LinearIssue | undefined): boolean {
  return issue?.title === TITLE && issue.description?.includes(DESCRIPTION) === true;
}
