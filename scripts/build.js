// Builds `dist`. `--clean` first drops what earlier builds left, which a tarball must not hold.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { bundleCommand } from "./bundle.js";
import { compileLibrary } from "./compile.js";
import { root } from "./fingerprint.js";

if (process.argv.includes("--clean")) rmSync(join(root, "dist"), { recursive: true, force: true });
await compileLibrary();
await bundleCommand();
