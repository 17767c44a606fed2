import type { SourceContext } from "@linear-inbox/core";
import type { Client } from "../client/index.js";
import type { Settings } from "../options.js";
import type { Account } from "./accounts.js";
import type { Report } from "./report.js";
import type { TestIssue } from "./test-issue.js";
import type { Watcher } from "./watcher.js";

/** What the checks work with. */
export interface Stage {
  report: Report;
  context: SourceContext;
  /** As the user configured them. */
  settings: Settings;
  /** The same account, with the types and filters that the checks need. */
  unfiltered: Settings;
  agent: Account;
  teammateId: string;
  /** A new client of the source's account. */
  client(): Client;
  issue: TestIssue;
  watcher: Watcher;
  /** The longest wait for one notification. */
  waitMs: number;
}
