import type { MarkdownIt, Token } from "markdown-it";
import { linearSyntax } from "./linear-syntax.js";

/** How much of a text a card shows. */
export const MAX_SHOWN_LENGTH = 4000;

function wordsOf({ type, content, children, block }: Token): string {
  if (children) return children.map(wordsOf).join("");
  if (type === "html_inline") return "";
  return block || type.endsWith("break") ? ` ${content} ` : content;
}

/** What a reader sees of a text, on one line: no emphasis, no bullets, and no addresses behind links. */
export function shownWords(parser: MarkdownIt, text: string): string {
  const tokens = parser.parse(text.slice(0, MAX_SHOWN_LENGTH).toWellFormed(), {});
  return tokens.map(wordsOf).join("").replace(/\s+/g, " ").trim();
}

/** Gives a function that adds to a text how a card shows it. Only a search pays for loading the parser. */
export async function loadReadings(): Promise<(text: string) => string[]> {
  const { default: Parser } = await import("markdown-it");
  // A table's words are the same without its rule, which can make thousands of empty cells.
  const parser = new Parser({ linkify: true }).use(linearSyntax).disable("table");
  return (text) => (/[*_~`[<>&\\\n]|:\/\//.test(text) ? [text, shownWords(parser, text)] : [text]);
}
