import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const open = new Set();

/** Owns folders, processes and connections, and lets them go in reverse order. */
class Scope {
  #endings = [];

  defer(ending) {
    this.#endings.push(ending);
  }

  folder(parent = tmpdir()) {
    const folder = mkdtempSync(join(parent, "linear-inbox-bench-"));
    this.defer(() => rmSync(folder, { recursive: true, force: true }));
    return folder;
  }

  file(name = "inbox.db") {
    return join(this.folder(), name);
  }

  async end() {
    while (this.#endings.length > 0) await this.#endings.pop()();
  }
}

export async function scoped(work) {
  const scope = new Scope();
  open.add(scope);
  try {
    return await work(scope);
  } finally {
    await scope.end();
    open.delete(scope);
  }
}

/** For an interrupted run. */
export async function cleanUp() {
  for (const scope of [...open].reverse()) await scope.end();
}
