import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import MarkdownIt from "markdown-it";
import { root } from "./user-project.js";

export const read = (file: string): string => readFileSync(join(root, file), "utf8");
export const parse = (page: string) => new MarkdownIt().parse(read(page), {});

const docs = readdirSync(join(root, "docs"), { recursive: true, encoding: "utf8" });

/** The pages at the top, then every page under docs/. */
export const pages = [
  "README.md",
  "CONTRIBUTING.md",
  "CHANGELOG.md",
  ...docs.filter((name) => name.endsWith(".md")).map((name) => `docs/${name}`),
];

/** `info` is what follows the opening fence. */
export function codeBlocks(page: string): { page: string; line: number; info: string; text: string }[] {
  return parse(page)
    .filter(({ type }) => type === "fence")
    .map(({ map, info, content }) => ({ page, line: (map?.[0] ?? 0) + 1, info, text: content }));
}
