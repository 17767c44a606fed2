import { AsyncLocalStorage } from "node:async_hooks";
import { type Audience, takeAudienceFrom } from "@linear-inbox/core";

const ofCall = new AsyncLocalStorage<Audience>();
let ofProcess: Audience = {};

const current = (): Audience => ofCall.getStore() ?? ofProcess;

export function setAudience(audience: Audience): void {
  ofProcess = audience;
  takeAudienceFrom(current);
}

/** The advice that `work` gives is for this audience, and not for that of the process. */
export function withAudience<T>(audience: Audience, work: () => T): T {
  takeAudienceFrom(current);
  return ofCall.run(audience, work);
}
