import { readFile, stat } from "node:fs/promises";
import { messageOf } from "@linear-inbox/core";
import * as z from "zod";

const MAX_BYTES = 10_000_000;

export const tableSchema = z.record(z.string(), z.unknown());

/**
 * The `wanted` keys of the user's own settings for a client. The client itself is told to ignore that
 * file, whose permissions, hooks and MCP servers would reach past the sandbox.
 */
export async function userSettings(
  path: string,
  parse: (text: string) => unknown,
  wanted: RegExp,
): Promise<Record<string, unknown>> {
  const stats = await stat(path).catch(() => undefined);
  if (!stats?.isFile() || stats.size === 0) return {};
  try {
    if (stats.size > MAX_BYTES) throw new Error(`it has more than ${MAX_BYTES} bytes`);
    const all = tableSchema.parse(parse(await readFile(path, "utf8")));
    return Object.fromEntries(Object.entries(all).filter(([key]) => wanted.test(key)));
  } catch (error) {
    // A parser's message quotes the file, which may hold a key.
    const cause =
      error instanceof Error && "errno" in error ? messageOf(error) : "it is malformed or too large";
    throw new Error(`${path} cannot be read: ${cause}. Correct that file`);
  }
}
