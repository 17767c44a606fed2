import { withoutMentions } from "./mentions.js";

const MAX_LENGTH = 2000;

// Emphasis is punctuation. `>` and `~` are not: a word that is quoted or struck out asks for nothing.
const STOP = /^[\s\p{P}\p{Cf}`]*stop[\s\p{P}\p{Cf}`]*$/iu;

/** Whether a comment's Markdown is just "stop", apart from mentions, case and punctuation. */
export function saysStop(body: string): boolean {
  return body.length <= MAX_LENGTH && STOP.test(withoutMentions(body));
}
