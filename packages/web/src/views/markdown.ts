import { linearSyntax, MAX_SHOWN_LENGTH, shownWords } from "@linear-inbox/host";
import { html, raw } from "hono/html";
import MarkdownIt from "markdown-it";
import type { Html } from "./parts.js";

const MAX_LINES = 120;
/** A wide table's header or one long link reference multiplies a short text many times. */
const MAX_CELLS = 3000;
const MAX_HTML_LENGTH = 40_000;
const MAX_NESTING = 16;

export function isWebLink(url: string | undefined): url is string {
  return url !== undefined && url.length <= 2000 && /^https?:\/\/[^\s/]/i.test(url);
}

const parser = new MarkdownIt({ html: false, linkify: true, breaks: true, maxNesting: MAX_NESTING });
parser.use(linearSyntax);
parser.validateLink = (url) => isWebLink(url) || /^mailto:/i.test(url);
const { escapeHtml } = parser.utils;
const { rules } = parser.renderer;

const anchor = (url: string): string =>
  `<a href="${escapeHtml(url)}" rel="noopener noreferrer" target="_blank">`;

rules.link_open = (tokens, at) => anchor(String(tokens[at]?.attrGet("href") ?? ""));
// Loading an image would tell its host who is reading, and when.
rules.image = (tokens, at) => {
  const url = String(tokens[at]?.attrGet("src") ?? "");
  const label = `<span class="image">${escapeHtml(`Image: ${tokens[at]?.content || "untitled"}`)}</span>`;
  const inLink = tokens.slice(0, at).findLast(({ tag }) => tag === "a")?.nesting === 1;
  return inLink || !isWebLink(url) ? label : `${anchor(url)}${label}</a>`;
};
// A comment's headings are not the page's.
rules.heading_open = () => '<p class="heading">';
rules.heading_close = () => "</p>";
// Alignment comes as a style attribute, which the policy forbids.
rules.th_open = rules.td_open = (tokens, at) => {
  const [, side] = String(tokens[at]?.attrGet("style")).split(":");
  return `<${tokens[at]?.tag}${side ? ` class="${side}"` : ""}>`;
};

/** The most that its tables can have: each line of a paragraph gets as many as the rule under a header has. */
function cellsIn(text: string): number {
  return text.split(/\n[ \t]*\n/).reduce((cells, paragraph) => {
    const lines = paragraph.split("\n");
    const columns = lines.map((line) => (/^[\s>|:-]+$/.test(line) ? (line.match(/-+/g)?.length ?? 0) : 0));
    return cells + Math.max(...columns) * lines.length;
  }, 0);
}

function bounded(text: string): { shown: string; rest: Html | false } {
  const shown = text
    .slice(0, MAX_SHOWN_LENGTH)
    .toWellFormed()
    .split(/\r\n?|\n/, MAX_LINES)
    .join("\n");
  const whole = text.length <= MAX_SHOWN_LENGTH && text.split(/\r\n?|\n/).length <= MAX_LINES;
  return {
    shown,
    rest: !whole && html`<p class="muted">The text is cut here. The record holds all of it.</p>`,
  };
}

export function plainText(text: string): Html {
  const { shown, rest } = bounded(text);
  return html`<p class="verbatim">${shown}</p>${rest}`;
}

export function withoutMarkup(text: string): string {
  const { shown } = bounded(text);
  return cellsIn(shown) > MAX_CELLS ? shown : shownWords(parser, shown);
}

/** Untrusted Markdown as inert HTML of a bounded size. What is too intricate is shown as it was typed. */
export function markdown(text: string): Html {
  const { shown, rest } = bounded(text);
  if (cellsIn(shown) > MAX_CELLS) return plainText(text);
  const tokens = parser.parse(shown, {});
  // The parser drops what lies deeper, without a word.
  if (tokens.some(({ level }) => level >= MAX_NESTING - 1)) return plainText(text);
  const rendered = parser.renderer.render(tokens, parser.options, {});
  return rendered.length > MAX_HTML_LENGTH ? plainText(text) : html`${raw(rendered)}${rest}`;
}
