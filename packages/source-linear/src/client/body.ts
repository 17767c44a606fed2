import type { Reply } from "./classify.js";

const MAX_BODY_BYTES = 32 * 1024 * 1024;

/** Reads a body, and stops as soon as it passes the limit. */
export async function readBody(response: Response): Promise<{ text: string } & Pick<Reply, "damage">> {
  const chunks: Uint8Array[] = [];
  let length = 0;
  try {
    for await (const chunk of response.body ?? []) {
      length += chunk.length;
      if (length > MAX_BODY_BYTES) return { text: "", damage: "over-limit" };
      chunks.push(chunk);
    }
  } catch {
    return { text: "", damage: "cut-off" };
  }
  return { text: new TextDecoder().decode(Buffer.concat(chunks)) };
}
