import type { Store } from "@linear-inbox/store";
import type { Process } from "./process.js";

export interface LockFile {
  owner: Process;
  isFreed: boolean;
}

/** The lock files as one process sees them: those on its machine, each held until its owner frees it or dies. */
export function locksOf(process: Process, files: Map<string, LockFile>): Store["locks"] {
  function lifeOf(id: string): "alive" | "dead" | "unknown" {
    const file = files.get(id);
    if (file?.owner.machine !== process.machine) return "unknown";
    return file.isFreed || file.owner.dead ? "dead" : "alive";
  }
  return {
    async take(id) {
      const file = { owner: process, isFreed: false };
      files.set(id, file);
      return () => {
        file.isFreed = true;
      };
    },
    check: async (id) => lifeOf(id),
    async removeDead(kept) {
      for (const id of files.keys()) if (!kept.includes(id) && lifeOf(id) === "dead") files.delete(id);
    },
    remove: (id) => void files.delete(id),
  };
}
