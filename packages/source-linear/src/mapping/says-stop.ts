const MAX_LENGTH = 2000;

const NAME = String.raw`[\p{L}\p{M}\p{N}_%\\]+(?:[.+-][\p{L}\p{M}\p{N}_%\\]+)*`;
const PROFILE = String.raw`https://linear\.app/[^/\s]+/profiles/${NAME}`;
// No part of a link can hold a bracket, so no text is scanned twice.
const LINK = /@?\[[^[\]]*\]\([^()[\]]*\)/g;
const MENTION_LINK = new RegExp(String.raw`^\[?@|\]\(<?${PROFILE}`, "u");
const MENTION = new RegExp(String.raw`<${PROFILE}>|${PROFILE}|(?<![\p{L}\p{N}])@${NAME}`, "gu");
// Emphasis is punctuation. `>` and `~` are not: a word that is quoted or struck out asks for nothing.
const STOP = /^[\s\p{P}\p{Cf}`]*stop[\s\p{P}\p{Cf}`]*$/iu;

/** Whether a comment's Markdown is just "stop", apart from mentions, case and punctuation. */
export function saysStop(body: string): boolean {
  if (body.length > MAX_LENGTH) return false;
  const text = body.replace(LINK, (link) => (MENTION_LINK.test(link) ? " " : link));
  return STOP.test(text.replace(MENTION, " "));
}
