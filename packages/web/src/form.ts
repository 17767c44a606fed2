import type { Context } from "hono";
import { HTTPException } from "hono/http-exception";

const MAX_BYTES = 8192;

/** The fields of a posted form. Reading stops at the limit, whatever length was declared. */
export async function formOf({ req }: Context): Promise<URLSearchParams> {
  const chunks: Uint8Array[] = [];
  let bytes = 0;
  for await (const chunk of req.raw.body?.values({ preventCancel: true }) ?? []) {
    bytes += chunk.length;
    if (bytes > MAX_BYTES) throw new HTTPException(413, { message: "The request is too large.\n" });
    chunks.push(chunk);
  }
  return new URLSearchParams(Buffer.concat(chunks).toString());
}
