// Holds README.md and every page under docs/ to the code. The word after a block's fence decides:
//   ts      type-checks as a module of its own, against the built types. It may use the names in PRELUDE.
//   ts run  is also run, so it must be whole and plain JavaScript. It must print each `// => text` in it.
//   yaml    loads as a config file. Mark other YAML `yml`.
// guides.test.ts runs the guides from top to bottom.
import { execFile } from "node:child_process";
import { existsSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { settingsFromFile } from "../packages/config/src/file/load.js";
import { tool } from "../scripts/compile.js";
import { codeBlocks, pages, parse, read } from "./support/pages.js";
import { root, userProject } from "./support/user-project.js";

const PRELUDE = `
declare const openInbox: typeof import("linear-inbox").openInbox;
declare const linear: typeof import("linear-inbox").linear;
declare const inbox: import("linear-inbox").Inbox<import("linear-inbox").LinearData>;
declare const consumer: import("linear-inbox").Consumer<import("linear-inbox").LinearData>;
declare const record: import("linear-inbox").InboxRecord<import("linear-inbox").LinearData>;
declare const apiKey: string;
declare const signal: AbortSignal;
declare function handle(value: unknown): Promise<void>;
`;

const COMPILER_OPTIONS = {
  target: "es2023",
  lib: ["es2024"],
  module: "nodenext",
  moduleDetection: "force",
  types: ["node"],
  strict: true,
  skipLibCheck: true,
  noEmit: true,
};

const blocks = (kind: RegExp) => pages.flatMap(codeBlocks).filter(({ info }) => kind.test(info));

function node(args: string[], cwd: string): Promise<{ failed: boolean; output: string }> {
  return new Promise((resolve) => {
    execFile(process.execPath, args, { cwd, env: { HOME: cwd }, timeout: 50_000 }, (error, stdout, stderr) =>
      resolve({ failed: error !== null, output: stdout + stderr }),
    );
  });
}

/** As GitHub names them. */
function anchors(page: string): string[] {
  return parse(page)
    .filter((_, at, tokens) => tokens[at - 1]?.type === "heading_open")
    .map(({ content }) =>
      content
        .toLowerCase()
        .replace(/[^\w -]/g, "")
        .replaceAll(" ", "-"),
    );
}

test("every TypeScript block type-checks", async () => {
  const folder = userProject();
  const snippets = blocks(/^(ts|typescript)\b/);
  expect(snippets).not.toEqual([]);
  for (const { page, line, text } of snippets) {
    // Padded, so that an error gives the line in the page.
    writeFileSync(join(folder, `${page.replaceAll("/", "-")}.${line}.ts`), "\n".repeat(line) + text);
  }
  writeFileSync(join(folder, "prelude.d.ts"), PRELUDE);
  writeFileSync(join(folder, "tsconfig.json"), JSON.stringify({ compilerOptions: COMPILER_OPTIONS }));
  expect(await node([tool("typescript", "tsc")], folder)).toEqual({ failed: false, output: "" });
});

test.for(blocks(/^ts run$/))("the program at $page:$line prints what it says", async ({ text }) => {
  const folder = userProject();
  writeFileSync(join(folder, "program.js"), text);
  const output = [...text.matchAll(/\/\/ => (.*\n)/g)].map(([, line]) => line).join("");
  expect(await node(["program.js"], folder)).toEqual({ failed: false, output });
});

const example = { page: "config.example.yaml", line: 1, text: read("config.example.yaml") };

test.for([example, ...blocks(/^yaml\b/)])("the config at $page:$line loads", ({ text }) => {
  const file = join(userProject(), "config.yaml");
  writeFileSync(file, text);
  // Secrets are set for it. Any other variable needs a default.
  const secrets = text.match(/\w+_(KEY|SECRET|TOKEN|CLIENT_ID)\b/g) ?? [];
  const value = `whsec_${btoa("a secret of thirty-two bytes....")}`;
  const env = Object.fromEntries(["LINEAR_API_KEY", ...secrets].map((name) => [name, value]));
  const { idleSources } = settingsFromFile(file, env);
  expect(idleSources.flatMap(({ problem }) => problem?.message ?? [])).toEqual([]);
});

test.for(pages)("the relative links in %s resolve", (page) => {
  const broken = parse(page)
    .flatMap((token) => token.children ?? [])
    .flatMap((token) => token.attrGet("href") ?? token.attrGet("src") ?? [])
    .filter((link) => !/^[a-z]+:/.test(link))
    .filter((link) => {
      const [path, anchor] = decodeURI(link).split("#");
      const target = path ? join(dirname(page), path) : page;
      if (!existsSync(join(root, target))) return true;
      return anchor !== undefined && !anchors(target).includes(anchor);
    });
  expect(broken).toEqual([]);
});

const isForUsers = (page: string): boolean => !/contributing|changelog/i.test(page);

test("the README links to every page for users, and CONTRIBUTING.md to the others", () => {
  const isLinked = (page: string) =>
    read(isForUsers(page) ? "README.md" : "CONTRIBUTING.md").includes(`](${page}`);
  expect(pages.filter((page) => page.startsWith("docs/") && !isLinked(page))).toEqual([]);
});

test("the README and the pages for users have at most 16,000 words", () => {
  expect(pages.filter(isForUsers).map(read).join(" ").split(/\s+/).length).toBeLessThanOrEqual(16_000);
});

test("each test that the guarantees name is there", () => {
  const named = [
    ...read("docs/contributing/testing.md").matchAll(/\[([^\]]+)\]\(\.\.\/\.\.\/([^)]+\.test\.ts)\)/g),
  ];
  expect(named.length).toBeGreaterThan(40);
  expect(named.filter(([, words, file]) => !read(file).includes(words)).map(([link]) => link)).toEqual([]);
});
