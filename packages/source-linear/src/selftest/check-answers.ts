import { randomUUID } from "node:crypto";
import type { InboxError, Quota } from "@linear-inbox/core";
import { createClient, failedFor, keyCredential, VIEWER } from "../client/index.js";
import { failed, REPORT_FIX, warned } from "./report.js";
import type { Stage } from "./stage.js";

const ISSUE = "query SelftestMissing($id: String!) { issue(id: $id) { id } }";
const NO_KEY = `lin_api_${"0".repeat(40)}`;

/** How Linear refused the request, if it did. A request that got no answer throws. */
export async function refusalOf(request: Promise<unknown>): Promise<InboxError | undefined> {
  try {
    await request;
    return undefined;
  } catch (error) {
    const isRefusal = failedFor(error, "refused", "unresolved", "not-found", "conflict");
    if (isRefusal && (error.code === "api" || error.code === "auth")) return error;
    throw error;
  }
}

/** The headers and errors that the client goes by. */
export async function checkAnswers({ report, settings, context, client }: Stage): Promise<void> {
  await report.check("quota", "An answer gives the quota that is left", async () => {
    let quota: Quota = {};
    const onQuota = (reported: Quota): void => {
      quota = reported;
    };
    await createClient(settings, { ...context, onQuota }).request(VIEWER);
    if (quota.requests && quota.complexity) return;
    return warned("its headers are missing", "If a proxy stands in between, let it pass X-RateLimit-* on.");
  });

  await report.check("wrong-key", "A wrong key is told apart from other faults", async () => {
    const stranger = createClient({ ...settings, credential: keyCredential({ apiKey: NO_KEY }) }, context);
    const refusal = await refusalOf(stranger.request(VIEWER));
    if (refusal?.code === "auth") return;
    return warned(refusal ? "it is refused in another way" : "it is accepted", REPORT_FIX);
  });

  await report.check("not-found", "A missing entity is told apart from other faults", async () => {
    const refusal = await refusalOf(client().request(ISSUE, { id: randomUUID() }));
    return failedFor(refusal, "not-found") ? undefined : failed("Linear answers in another way");
  });
}

/** The new token goes into the shared file, as after any refusal, so other processes on this machine take it over. */
export function checkNewToken({ report, settings, context, client }: Stage): Promise<void> {
  return report.check("new-token", "An app can get a new token while it has one", async () => {
    const last = await client().authorization();
    const renewed = await settings.credential.authorize({
      ...context,
      timeoutMs: settings.timeoutMs,
      refused: last,
    });
    const refusalWith = (apiKey: string): Promise<InboxError | undefined> =>
      refusalOf(
        createClient({ ...settings, credential: keyCredential({ apiKey }) }, context).request(VIEWER),
      );
    if (await refusalWith(renewed)) return failed("Linear refuses the new one");
    const hasEnded = await refusalWith(last);
    return {
      message: hasEnded
        ? "that ends the last one, so give each machine its own app"
        : "the last one still works",
    };
  });
}
