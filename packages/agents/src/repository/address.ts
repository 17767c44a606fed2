import { unescape as decode } from "node:querystring";

/** A repository's URL, with its secret kept apart. */
export interface Address {
  /** For state, variables and messages. */
  shown: string;
  /** For git's arguments, which every user of the machine can read. */
  given: string;
  login?: { user: string; password: string };
  /** Takes the secret out of what git said. */
  scrub(text: string): string;
}

/** A shorter name may be a person's, whose password the user's own helper has. */
const MIN_TOKEN_LENGTH = 32;

export function addressOf(url: string): Address {
  const [, scheme = "", user = "", password, rest] =
    /^(\w[\w+.-]*:\/\/)([^/:]*)(?::(.*))?@([^@]*)$/s.exec(url) ?? [];
  // A port followed by a path with an @ in it only looks like a password.
  if (rest === undefined || /^\d+\//.test(password ?? ""))
    return { shown: url, given: url, scrub: (text) => text };
  const isHttp = /^http/i.test(scheme);
  // Over HTTP, a user name with no password is often a token.
  const shown = isHttp ? scheme + rest : `${scheme}${user}@${rest}`;
  const scrub = (text: string): string => {
    const bare = isHttp && user ? text.replaceAll(`${user}@`, "") : text;
    return password ? bare.replaceAll(password, "[secret]").replaceAll(decode(password), "[secret]") : bare;
  };
  const isToken = isHttp && user.length >= MIN_TOKEN_LENGTH;
  if (password === undefined && !isToken) return { shown, given: url, scrub };
  return { shown, given: shown, login: { user: decode(user), password: decode(password ?? "") }, scrub };
}
