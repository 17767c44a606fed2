// Builds `browser/` when the page is loaded from source. `dist` gets the two texts in place of this module
// (scripts/page.js), so an installed page needs no esbuild and reads no file.
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const folder = fileURLToPath(new URL("browser", import.meta.url));

const { outputFiles, metafile } = await build({
  absWorkingDir: folder,
  entryPoints: ["main.ts", "main.css"],
  outdir: ".",
  bundle: true,
  format: "esm",
  target: "es2023",
  minifyWhitespace: true,
  metafile: true,
  write: false,
});
const textOf = (extension) => outputFiles.find(({ path }) => path.endsWith(extension)).text;

export const SCRIPT = textOf(".js");
export const STYLE = textOf(".css");
/** For the licence notices. */
export const INPUTS = Object.keys(metafile.inputs).map((input) => resolve(folder, input));
