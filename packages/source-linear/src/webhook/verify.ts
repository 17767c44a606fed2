import { createHmac, timingSafeEqual } from "node:crypto";
import { type RefusedWebhook, SECOND } from "@linear-inbox/core";
import * as z from "zod";

const MAX_AGE_MS = 60 * SECOND;
const stampedSchema = z.object({ webhookTimestamp: z.number() });

function isSigned(body: Uint8Array, signature: string, secret: string): boolean {
  if (!/^[0-9a-f]{64}$/i.test(signature)) return false;
  return timingSafeEqual(createHmac("sha256", secret).update(body).digest(), Buffer.from(signature, "hex"));
}

function parseJson(body: Uint8Array): unknown {
  try {
    return JSON.parse(new TextDecoder("utf-8", { fatal: true }).decode(body));
  } catch {
    return undefined;
  }
}

/** The envelope, if Linear signed it within the last minute. Nothing unsigned is parsed. */
export function verify(
  { body, headers }: { body: Uint8Array; headers: Headers },
  secret: string,
  now: number,
): { envelope: object } | RefusedWebhook {
  if (!isSigned(body, headers.get("linear-signature") ?? "", secret)) {
    return { status: 401, reason: "The signature is missing or wrong" };
  }
  const envelope = parseJson(body);
  if (typeof envelope !== "object" || envelope === null || Array.isArray(envelope)) {
    return { status: 400, reason: "The body is not a JSON object" };
  }
  const sentAt = stampedSchema.safeParse(envelope).data?.webhookTimestamp;
  if (sentAt === undefined || Math.abs(now - sentAt) > MAX_AGE_MS) {
    return { status: 401, reason: "webhookTimestamp is missing, or not within 60s of this machine's clock" };
  }
  return { envelope };
}
