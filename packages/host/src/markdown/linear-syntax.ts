import type { MarkdownIt, StateBlock, StateCore, Token } from "markdown-it";

const TASK = /^\[([ xX])\](?:[ \t]+|$)/;
const SECTION_START = /^\+\+([+>])[ \t]+(\S.*)$/;
const SECTION_END = "+++";
const FENCE = /^(```|~~~)/;
const PROFILE = /^https:\/\/linear\.app\/[^/]+\/profiles\/([^/?#]+)$/;

function htmlToken(state: StateCore, content: string): Token {
  return Object.assign(new state.Token("html_inline", "", 0), { content });
}

/** `- [ ] text` and `- [x] text`. It runs before the text is parsed, where `\[x\]` can still be told apart. */
function taskItems(state: StateCore): void {
  state.tokens.forEach((item, at) => {
    const text = state.tokens[at + 2];
    if (item.type !== "list_item_open" || text?.type !== "inline") return;
    const [box, mark] = TASK.exec(text.content) ?? [];
    if (!box) return;
    const attributes = mark === " " ? 'aria-label="To do"' : 'aria-label="Done" checked';
    item.attrSet("class", "task");
    text.content = text.content.slice(box.length);
    text.children = [htmlToken(state, `<input type="checkbox" disabled ${attributes}>`)];
  });
}

/** `+++ Title` starts a closed section, `++> Title` an open one, and `+++` ends either. */
function section(state: StateBlock, first: number, limit: number, silent: boolean): boolean {
  const lineAt = (line: number): string => state.getLines(line, line + 1, 0, false).trim();
  const [, mark, title] = SECTION_START.exec(lineAt(first)) ?? [];
  if (!title) return false;
  let end = first;
  let depth = 1;
  let inCode = false;
  while (depth > 0 && ++end < limit) {
    const line = lineAt(end);
    if (FENCE.test(line)) inCode = !inCode;
    else if (!inCode) depth += Number(SECTION_START.test(line)) - Number(line === SECTION_END);
  }
  // With no end it is ordinary text, such as the head of a diff.
  if (depth > 0) return false;
  if (silent) return true;

  const details = state.push("section_open", "details", 1);
  if (mark === ">") details.attrSet("open", "");
  state.push("summary_open", "summary", 1);
  Object.assign(state.push("inline", "", 0), { content: title, children: [] });
  state.push("summary_close", "summary", -1);
  const { lineMax } = state;
  state.lineMax = end;
  state.md.block.tokenize(state, first + 1, end);
  state.lineMax = lineMax;
  state.push("section_close", "details", -1);
  state.line = end + 1;
  return true;
}

/** A bare link to someone's profile is a mention. */
function mentions(state: StateCore): void {
  for (const { children } of state.tokens) {
    children?.forEach((link, at) => {
      const text = children[at + 1];
      const name =
        link.type === "link_open" && link.info === "auto" && PROFILE.exec(text?.content ?? "")?.[1];
      if (text && name) text.content = `@${name}`;
    });
  }
}

/** What Linear's Markdown has beyond the parser's own. */
export function linearSyntax(parser: MarkdownIt): void {
  parser.block.ruler.before("fence", "section", section, { alt: ["paragraph", "list", "blockquote"] });
  parser.core.ruler.before("inline", "task_items", taskItems);
  parser.core.ruler.push("mentions", mentions);
}
