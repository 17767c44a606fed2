// Makes TypeScript of this project runnable outside vitest.
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { build } from "esbuild";

const root = fileURLToPath(new URL("../..", import.meta.url));
// The bundle lies outside the project, so what it leaves out is required from here.
const REQUIRE = `import { createRequire as __createRequire } from "node:module";
const require = __createRequire(${JSON.stringify(import.meta.url)});`;

/** The source of a file with a patch put in. Throws unless the text to replace is there exactly once. */
export function patched({ name, file, from, to }) {
  const parts = readFileSync(join(root, file), "utf8").split(from);
  if (parts.length === 2) return parts.join(to);
  throw new Error(`"${name}" no longer applies: ${file} has ${parts.length - 1} places with ${from}`);
}

function plugin(patch) {
  const changed = new Map(patch && [[join(root, patch.file), patched(patch)]]);
  const { resolve } = createRequire(import.meta.url);
  function setup({ onResolve, onLoad }) {
    onResolve({ filter: /^(better-sqlite3|pg)$/ }, ({ path }) => ({ path, namespace: "driver" }));
    onLoad({ filter: /./, namespace: "driver" }, ({ path }) => ({
      contents: `module.exports = require(String(${JSON.stringify(resolve(path))}));`,
    }));
    onLoad({ filter: /\.ts$/ }, ({ path }) => {
      const source = changed.get(path) ?? readFileSync(path, "utf8");
      return {
        contents: source.replaceAll("import.meta.url", JSON.stringify(pathToFileURL(path))),
        loader: "ts",
      };
    });
  }
  return { name: "outside-the-project", setup };
}

/** Calls `use` with the path of a bundle, which is removed afterwards. */
export async function withBundle({ entry, patch }, use) {
  const folder = mkdtempSync(join(tmpdir(), "linear-inbox-bundle-"));
  const outfile = join(folder, "bundle.mjs");
  try {
    await build({
      absWorkingDir: root,
      entryPoints: [entry],
      outfile,
      bundle: true,
      format: "esm",
      platform: "node",
      target: "node20.19",
      banner: { js: REQUIRE },
      plugins: [plugin(patch)],
    });
    return await use(outfile);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
