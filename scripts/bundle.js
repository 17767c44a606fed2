// Bundles the command, which starts about twice as fast as the same code in plain modules.
import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { endsWith, root, sourceFingerprint } from "./fingerprint.js";
import { licenceNotices } from "./licences.js";
import { builtPage, PAGE_BUILDER } from "./page.js";

const folder = join(root, "dist", "bin");
export const command = join(folder, "linear-inbox.js");

const OLD_CHUNK_MS = 24 * 60 * 60 * 1000;
// Bundled CommonJS packages call `require` for Node's own modules.
const REQUIRE = `import { createRequire as __createRequire } from "node:module";
const require = __createRequire(import.meta.url);`;

/** Gives `graphql-request` a copy of what it uses. Or each poll would load the simulator's chunk, with all of `graphql`. */
const ownGraphql = {
  name: "own-graphql",
  setup({ onResolve, onLoad, resolve }) {
    onLoad({ filter: /\.mjs$/ }, ({ path, suffix }) =>
      suffix === "?copy" ? { contents: readFileSync(path), pluginData: "copy" } : undefined,
    );
    onResolve(
      { filter: /^(graphql$|\..*\.mjs$)/ },
      async ({ path, importer, kind, resolveDir, pluginData }) => {
        if (pluginData !== "copy" && !(path === "graphql" && importer.includes("graphql-request")))
          return undefined;
        return { ...(await resolve(path, { kind, resolveDir })), suffix: "?copy" };
      },
    );
  },
};

/** A process that reads the file meanwhile sees the old one or the new one, whole. */
function replaceFile(path, text, mode) {
  const draft = `${path}.${process.pid}.tmp`;
  writeFileSync(draft, text, { mode });
  renameSync(draft, path);
}

/** A running command may still load a chunk of its own build, so those stay for a while. */
function removeOldChunks() {
  for (const name of readdirSync(folder)) {
    const stats = statSync(join(folder, name), { throwIfNoEntry: false });
    if (stats && Date.now() - stats.mtimeMs > OLD_CHUNK_MS) rmSync(join(folder, name), { force: true });
  }
}

/** Does nothing if the bundle is current. Safe beside another bundler or a running command. */
export async function bundleCommand() {
  const stamp = `// source ${sourceFingerprint()}\n`;
  if (endsWith(command, stamp)) return;

  const { build } = await import("esbuild");
  const { contents, inputs } = await builtPage();
  const setup = ({ onLoad }) =>
    onLoad({ filter: /built\.js$/ }, ({ path }) => (path === PAGE_BUILDER ? { contents } : undefined));
  const { outputFiles, metafile } = await build({
    absWorkingDir: root,
    entryPoints: { "linear-inbox": "packages/cli/src/main.ts" },
    outdir: folder,
    bundle: true,
    splitting: true,
    format: "esm",
    platform: "node",
    target: "node20.19",
    external: ["better-sqlite3", "pg"],
    // Less to parse at each start. Names stay, for the sake of stack traces.
    mainFields: ["module", "main"],
    minifySyntax: true,
    minifyWhitespace: true,
    lineLimit: 200,
    banner: { js: REQUIRE },
    plugins: [{ name: "built-page", setup }, ownGraphql],
    metafile: true,
    write: false,
  });

  mkdirSync(folder, { recursive: true });
  const entry = outputFiles.find(({ path }) => path === command);
  // Chunks are named by their content and the entry goes last, so every entry finds its own chunks.
  for (const file of outputFiles) if (file !== entry) replaceFile(file.path, file.text);
  const notices = licenceNotices([...Object.keys(metafile.inputs), ...inputs]);
  replaceFile(join(folder, "THIRD-PARTY-LICENSES.txt"), notices);
  replaceFile(command, `#!/usr/bin/env node\n${entry.text.replace(/^#!.*\n/, "")}${stamp}`, 0o755);
  removeOldChunks();
}

if (process.argv[1] === fileURLToPath(import.meta.url)) await bundleCommand();
