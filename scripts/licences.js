import { readdirSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import { root } from "./fingerprint.js";

const PACKAGE_FOLDER = /^.*node_modules\/(?:@[^/]+\/)?[^/]+/;

function noticeOf(folder) {
  const read = (file) => readFileSync(resolve(root, folder, file), "utf8").trim();
  const { name, version, license } = JSON.parse(read("package.json"));
  const files = readdirSync(resolve(root, folder)).filter((file) =>
    /^(licen[cs]e|notice|copying)/i.test(file),
  );
  if (files.length === 0) throw new Error(`${name} has no licence file, so it cannot be bundled`);
  return [`${name} ${version} (${license})`, ...files.map(read)].join("\n\n");
}

/** The licence texts of every third-party package among esbuild's inputs. */
export function licenceNotices(inputs) {
  const folders = new Set(inputs.flatMap((input) => input.match(PACKAGE_FOLDER) ?? []));
  const notices = [...folders].map(noticeOf).sort();
  return `${["The files in this folder include these packages.", ...notices].join(`\n\n${"-".repeat(80)}\n\n`)}\n`;
}
