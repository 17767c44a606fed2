import { execFile } from "node:child_process";
import { closeSync, fsyncSync, mkdirSync, openSync, renameSync, writeFileSync } from "node:fs";
import { rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { promisify } from "node:util";

/** Beside the lanes' folders, where no agent can write. */
export function keptIn(
  workdir: string,
  kind: "stores" | "git" | "lanes" | "locks" | "earlier",
  name = "",
): string {
  return join(workdir, ".repositories", kind, name);
}

/** A reader finds the old text or the new one. A `durable` one outlasts a power cut too. */
export function replaceFile(file: string, text: string | Buffer, { durable = false } = {}): void {
  mkdirSync(dirname(file), { recursive: true });
  const descriptor = openSync(`${file}.new`, "w");
  try {
    writeFileSync(descriptor, text);
    if (durable) fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
  renameSync(`${file}.new`, file);
}

/** Follows no link. Some tools make their folders read-only. */
export async function removeAll(path: string): Promise<void> {
  const remove = (): Promise<void> => rm(path, { recursive: true, force: true });
  await remove().catch(async () => {
    await promisify(execFile)("find", [path, "-type", "d", "-exec", "chmod", "u+rwx", "{}", ";"]);
    await remove();
  });
}
