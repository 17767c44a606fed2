// Joins the compiled library's modules. Node takes longer to find and link hundreds of small files than to run them.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "./fingerprint.js";
import { licenceNotices } from "./licences.js";

/** What every import of the source loads. zod alone is a hundred files, many of them unused translations. */
const JOINED = ["zod", "croner", "env-paths", "fastest-levenshtein", "ms", "p-limit", "wildcard-match"];

/** Rewrites each entry point in place. They share chunks, so there is one `InboxError` for all. */
export async function joinModules() {
  const { build } = await import("esbuild");
  const { exports, dependencies } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
  const { metafile } = await build({
    absWorkingDir: root,
    entryPoints: Object.values(exports).flatMap((entry) => entry.default ?? []),
    outdir: "dist",
    outbase: "dist",
    chunkNames: "chunks/[name]-[hash]",
    allowOverwrite: true,
    bundle: true,
    splitting: true,
    format: "esm",
    platform: "node",
    target: "node20.19",
    external: Object.keys(dependencies).filter((name) => !JOINED.includes(name)),
    metafile: true,
  });
  const notices = licenceNotices(Object.keys(metafile.inputs));
  writeFileSync(join(root, "dist", "chunks", "THIRD-PARTY-LICENSES.txt"), notices);
}
