import { execFile } from "node:child_process";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";

/** Beside the lanes' folders, where no agent can write. */
export function keptIn(
  workdir: string,
  kind: "stores" | "git" | "lanes" | "locks" | "earlier",
  name = "",
): string {
  return join(workdir, ".repositories", kind, name);
}

/** Follows no link. Some tools make their folders read-only. */
export async function removeAll(path: string): Promise<void> {
  const remove = (): Promise<void> => rm(path, { recursive: true, force: true });
  await remove().catch(async () => {
    await promisify(execFile)("find", [path, "-type", "d", "-exec", "chmod", "u+rwx", "{}", ";"]);
    await remove();
  });
}
