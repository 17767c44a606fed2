const MAX_TEXT_LENGTH = 4000;
const MAX_LINE_LENGTH = 300;

/** The first `length` UTF-16 units, or one fewer where that would split a surrogate pair. */
export function head(text: string, length: number): string {
  const splitsPair = (text.codePointAt(length - 1) ?? 0) > 0xffff;
  return text.slice(0, splitsPair ? length - 1 : length);
}

export function cutText(text: string, length = MAX_TEXT_LENGTH): string {
  if (text.length <= length) return text;
  const kept = head(text, length);
  return `${kept}… [truncated: ${text.length - kept.length} more characters]`;
}

/** A name or title that cannot start a line of its own. */
export function oneLine(text: string): string {
  const line = text.replace(/[\s\p{Cc}]+/gu, " ").trim();
  return line.length <= MAX_LINE_LENGTH ? line : `${head(line, MAX_LINE_LENGTH)}…`;
}
