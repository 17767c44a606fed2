import { InboxError, type Runtime, type Source, type SourceContext } from "@linear-inbox/core";
import { type Client, createClient, failedFor, keyCredential } from "../client/index.js";
import { givenOptions } from "../given-options.js";
import { linear } from "../linear.js";
import type { LinearData } from "../mapping/index.js";
import { AppCredential } from "../oauth/app-credential.js";
import { readOptions, type Settings } from "../options.js";
import type { LinearOptions } from "../options-schema.js";
import { checkAccount, checkTeammate } from "./accounts.js";
import { checkAnswers, checkNewToken } from "./check-answers.js";
import { checkComments } from "./check-comments.js";
import { checkAfterwards, checkListing } from "./check-listing.js";
import { checkConversation, checkLateArrivals, checkStops } from "./check-notifications.js";
import { type SocketChecks, socketChecks } from "./check-socket.js";
import { checkChanges, checkRemovals } from "./check-standing.js";
import { checkWrites } from "./check-writes.js";
import { selftestOptions, TITLE } from "./mark.js";
import { failed, Report, type SelftestFinding, TEAMMATE_FIX } from "./report.js";
import type { Stage } from "./stage.js";
import { TestIssue } from "./test-issue.js";
import { type TestInbox, Watcher } from "./watcher.js";

export interface SelftestPlan {
  /** The team's key. */
  team: string;
  teammateKey: string | undefined;
  /** The longest wait for one notification. */
  waitMs: number;
  /** Ends the checks. The issue is archived all the same. */
  signal: AbortSignal;
  onFinding(finding: SelftestFinding): void;
}

/** `types` can add to an app's scopes, and asking for other ones would end its tokens. */
function withSameScopes(given: LinearOptions, { credential }: Settings): LinearOptions {
  if (!given.oauth || !(credential instanceof AppCredential)) return given;
  return { ...given, oauth: { ...given.oauth, scopes: credential.scopes } };
}

/** The user's account and connection, without what would hide a notification or act on it. */
function testOptions(given: LinearOptions, teamId: string, overlap: number): LinearOptions {
  return {
    ...given,
    types: ["assigned", "mentioned", "comments", "unassigned", "closed"],
    includeBots: true,
    allowActors: undefined,
    denyActors: undefined,
    allowTeams: [teamId],
    denyTeams: undefined,
    overlap,
    audit: false,
    condense: false,
    webhook: false,
  };
}

async function checkIssue(stage: Stage, socket: SocketChecks): Promise<void> {
  const { report, issue } = stage;
  // Nobody is subscribed yet but the teammate, and a later check looks whether this notified the agent.
  await report.check("close", "The teammate can complete and reopen the issue", async () => {
    await issue.moveTo("completed");
    await issue.moveTo("unstarted");
  });
  const conversation = await checkConversation(stage);
  const cursor = await checkListing(stage);
  await checkWrites(stage, conversation);
  await checkStops(stage);
  await checkLateArrivals(stage, conversation);
  await socket.heard(conversation.assigned);
  await checkAfterwards(stage, cursor, conversation);
  await checkComments(stage, conversation);
  await checkChanges(stage, conversation);
  await checkRemovals(stage, conversation);
}

/** Tries each client in turn. */
async function archive({ report, issue, context }: Stage, clients: Client[]): Promise<void> {
  if (issue.made === "no") return;
  const exists = issue.made === "yes";
  const assumption = "The test's issue is archived";
  const startedAt = context.clock.now();
  for (const client of clients) {
    try {
      await issue.archive(client);
      return report.add("archive", assumption, { delayMs: context.clock.now() - startedAt });
    } catch (error) {
      if (!(error instanceof InboxError)) throw error;
      if (!exists && failedFor(error, "not-found")) return;
      context.logger.debug(`archive: ${error.message}`);
    }
  }
  const fix = `Search Linear for "${TITLE}", and archive it${exists ? "" : " if it is there"}.`;
  report.add("archive", assumption, failed("the request failed", fix));
}

/**
 * Checks what the source assumes of Linear, on one new issue. It throws, before it writes anything, if the
 * teammate's key or the team is wrong. `open` makes a temporary inbox with that one source.
 */
export async function selftest(
  configured: Source,
  { team, teammateKey, waitMs, signal, onFinding }: SelftestPlan,
  runtime: Runtime,
  open: (source: Source<LinearData>) => Promise<TestInbox>,
): Promise<SelftestFinding[]> {
  const given = givenOptions.get(configured);
  if (!given) throw new InboxError("usage", `source ${configured.name} is not a Linear source`);
  if (!teammateKey?.trim())
    throw new InboxError("usage", "LINEAR_TEST_KEY is not set", { fix: TEAMMATE_FIX });
  const settings = readOptions(given);
  const teammate = { ...settings, credential: keyCredential({ apiKey: teammateKey }) };
  const context: SourceContext = { ...runtime, signal, onQuota() {} };
  // If the creation were given up halfway, the issue could appear after the attempt to archive it.
  const unstoppable = { ...context, signal: new AbortController().signal };
  const client = (): Client => createClient(settings, context);

  const report = new Report(context, onFinding);
  const agent = await checkAccount(report, client(), team, context);
  if (!agent) return report.findings;
  const teammateId = await checkTeammate(createClient(teammate, context), team, agent);

  const options = testOptions(
    withSameScopes(given, settings),
    agent.team.id,
    Math.max(settings.overlapMs, 2 * waitMs),
  );
  const issue = new TestIssue(() => createClient(teammate, context), agent);
  selftestOptions.add(options);
  const watcher = new Watcher(await open(linear(options)), issue.id, waitMs, context);
  const stage = {
    report,
    context,
    settings,
    unfiltered: readOptions(options),
    agent,
    teammateId,
    client,
    issue,
    watcher,
    waitMs,
  };
  const socket = socketChecks(stage);
  try {
    await report.require(
      "baseline",
      "A first poll can list by a time relative to Linear's clock",
      async () => {
        await watcher.poll();
      },
    );
    await checkAnswers(stage);
    await socket.open();
    await report.require("create", "The teammate can make an issue", async () => {
      await issue.create(createClient(teammate, unstoppable));
    });
    await checkIssue(stage, socket);
    if (given.oauth) await checkNewToken(stage);
    if (report.ended) {
      const why = signal.aborted ? "the run was stopped" : "the rest could not";
      report.add("finished", "Every check has run", failed(why, "Run it again."));
    }
  } finally {
    await socket.close();
    const clients = [teammate, settings].map((account) => createClient(account, unstoppable));
    await archive(stage, clients);
  }
  return report.findings;
}
