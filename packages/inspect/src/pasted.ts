const MARKDOWN_LINK = /\[([^\]]*)\]\(<?([^\s)>]+)>?(?: "[^"]*")?\)/;
const OPENING = /^[\s[(<{"'`“‘«*_]+/;
const CLOSING = /[\s\])>}"'`”’»*_.,:;!?…]/;
const NAME =
  /^(?:#?([a-z][a-z0-9]*-\d+)|(#?\d+|wake_\w+)|((?:https?:\/\/|[a-z]+\.[a-z]+\/)[^\s|]+)(?:\|.*)?)$/i;
const MAX_LENGTH = 4000;

function trimmed(text: string): string {
  let end = text.length;
  while (CLOSING.test(text.charAt(end - 1))) end--;
  return text.slice(0, end).replace(OPENING, "");
}

/**
 * An identifier, a link, a `seq` or a wake's id, without the punctuation that came along from a sentence, a chat or
 * Markdown. Any other text, such as a record's key, stays as it is.
 */
export function withoutWrapping(given: string): string {
  const text = given.trim();
  if (text.length > MAX_LENGTH) return text;
  const link = MARKDOWN_LINK.exec(text);
  const inner = link && trimmed(text.replace(link[0], "")) === "" ? link[2] : text;
  return (
    NAME.exec(trimmed(inner ?? text))
      ?.slice(1)
      .find(Boolean) ?? text
  );
}
