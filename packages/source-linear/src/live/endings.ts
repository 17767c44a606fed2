import type { LiveState } from "@linear-inbox/core";
import * as z from "zod";
import { classify } from "../client/index.js";

// Why a socket ended. Close reasons and library messages are left out: they can hold a piece of the key.

const closeSchema = z.object({ code: z.int() });
const socketErrorSchema = z.object({ error: z.object({ code: z.string().regex(/^[A-Z_]{1,60}$/) }) });

export function endingOfUpgrade(status: number | undefined): LiveState {
  const state = status === 401 || status === 403 ? "refused" : "disconnected";
  return { state, detail: `Linear answered the request for a socket with HTTP ${status}` };
}

export function endingOfErrors(errors: unknown, authorization: string): LiveState {
  const failure = classify({ status: 200, headers: new Headers(), errors }, authorization);
  return { state: failure?.code === "auth" ? "refused" : "disconnected", detail: failure?.message };
}

/** graphql-ws reports GraphQL errors, a close event, an error event or an error of its own. */
export function endingOf(cause: unknown, authorization: string): LiveState {
  if (Array.isArray(cause)) return endingOfErrors(cause, authorization);
  const close = closeSchema.safeParse(cause).data?.code;
  if (close !== undefined) {
    const state = close === 4401 || close === 4403 ? "refused" : "disconnected";
    return { state, detail: `The socket was closed with code ${close}` };
  }
  const why = socketErrorSchema.safeParse(cause).data?.error.code ?? "a break of the protocol";
  return { state: "disconnected", detail: `The socket failed: ${why}` };
}
