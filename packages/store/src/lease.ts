import { SECOND } from "@linear-inbox/core";

export const LEASE_MS = 15 * SECOND;
export const RENEW_MS = LEASE_MS / 3;

/** `watch` only speeds a reading loop up. Looking again this often is the guarantee. */
export const LOOK_AGAIN_MS = SECOND;

/** A lease that ends further ahead than any is given was taken before the clock jumped back. */
export function isLive(until: number | null, now: number): boolean {
  return until !== null && until > now && until <= now + 2 * LEASE_MS;
}
