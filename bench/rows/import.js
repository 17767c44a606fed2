import assert from "node:assert/strict";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { runProcess, script } from "../harness/children.js";
import { interleave, pluck, ratio, series } from "../harness/measure.js";

export const title = "importing the source alone";

const CONTENDERS = [
  ["linear-inbox/linear", "linear"],
  ["@linear/sdk", "LinearClient"],
];

async function bundledSize([specifier, name]) {
  const { outputFiles } = await build({
    stdin: {
      contents: `export { ${name} } from "${specifier}";`,
      resolveDir: fileURLToPath(new URL(".", import.meta.url)),
    },
    bundle: true,
    platform: "node",
    write: false,
  });
  return series(`${specifier}, bundled`, "KiB", [outputFiles[0].contents.length / 1024]);
}

const importing = ([specifier, name]) => [
  specifier,
  async () => {
    const { output } = await runProcess([script("one-import.js"), specifier]);
    assert.ok(output.names.includes(name));
    return output;
  },
];

export async function measure({ quick }) {
  const runs = await interleave(
    { rounds: quick ? 3 : 21, warmUp: 1 },
    Object.fromEntries(CONTENDERS.map(importing)),
  );
  const times = CONTENDERS.map(([specifier]) =>
    series(`${specifier}, import`, "ms", pluck(runs[specifier], "ms")),
  );
  const sizes = await Promise.all(CONTENDERS.map(bundledSize));
  return {
    method: `The time of one import in a fresh process, beside that of @linear/sdk. The size is that of an esbuild
      bundle for Node with default settings, and includes what is loaded only later.`,
    series: [...times, ...sizes],
    figures: [
      ratio("ours / SDK, time", ...times, { atMost: 1 }),
      ratio("ours / SDK, size", ...sizes, { atMost: 1 }),
    ],
  };
}
