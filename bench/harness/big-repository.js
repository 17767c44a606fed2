import { execFileSync } from "node:child_process";

/** About 2 kB, and different for each file and version. */
const contentOf = (file, version) =>
  Array.from({ length: 50 }, (_, line) => `export const value${line} = "${file}/${version}/${line}";\n`).join(
    "",
  );

export const pathOf = (file) => `src/part-${file % 100}/file-${file}.js`;

/** Makes a bare repository whose first commit has every file. Returns a function that adds a commit. */
export function makeRepository(folder, { files, commits }) {
  const data = (text) => `data ${Buffer.byteLength(text)}\n${text}\n`;
  let made = 0;
  function commit(from = "") {
    const version = made++;
    const changed = Array.from({ length: version ? 5 : files }, (_, at) => (version * 5 + at) % files);
    return [
      `commit refs/heads/main\ncommitter Bench <bench@example.com> ${1_700_000_000 + version} +0000\n`,
      data(`Change ${version}`),
      from,
      ...changed.map((file) => `M 644 inline ${pathOf(file)}\n${data(contentOf(file, version))}`),
    ].join("");
  }
  const load = (input) => execFileSync("git", ["-C", folder, "fast-import", "--quiet"], { input });
  execFileSync("git", ["init", "--quiet", "--bare", "--initial-branch=main", folder]);
  load(Array.from({ length: commits }, () => commit()).join(""));
  return () => load(commit("from refs/heads/main^0\n"));
}
