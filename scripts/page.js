import { join } from "node:path";
import { root } from "./fingerprint.js";

/** The module that builds the page's script and style as it loads. */
export const PAGE_BUILDER = join(root, "packages", "web", "src", "assets", "built.js");

/** The module that takes its place in `dist`, and the files that went into it. */
export async function builtPage() {
  const { SCRIPT, STYLE, INPUTS } = await import("../packages/web/src/assets/built.js");
  const contents = `export const SCRIPT = ${JSON.stringify(SCRIPT)};\nexport const STYLE = ${JSON.stringify(STYLE)};\n`;
  return { contents, inputs: INPUTS };
}
