import type { Span } from "./secret-forms.js";

// Secrets that are known by the name of their variable.

/** Each is tried on a name in capitals, with `_` around every word. */
const SECRET_NAME =
  /(TOKEN|SECRET|PASSWORD|PASSWD|PASSPHRASE|APIKEY)_|_(KEY|PASS|PW|PAT|CREDENTIALS?|CREDS)_|._PWD_|_(AUTH|COOKIE|JWT|BEARER|SECRETS|API_KEYS)_$/;
const SETTING_NAME =
  /_(FILE|PATH|DIR|URL|URI|ENDPOINT|HOST|ID|ARN|NAME|USER|USERNAME|TYPE|MODE|HEADER|PREFIX|COMMAND|CMD|HELPER|STORE|PROVIDER|SOURCE|BACKEND|FORMAT|VAR|REGION|ALGORITHM|LENGTH|LIMIT|BUDGET|COUNT|SIZE|TTL|TIMEOUT|EXPIRY|MS|SECONDS)_$/;
const OPEN_KEY_NAME =
  /_(PUBLIC|PUBLISHABLE|PROJECT|TEAM|ISSUE|CACHE|SORT|PARTITION|FOREIGN|IDEMPOTENCY|CONFIG)_KEY_/;

/** A token in base64 may begin with a slash too, but has capitals and no dot. */
const PATH = /^(?:~|\.{1,2})\/|^\/(?:[^A-Z]*$|[^.]*\.|(?:Users|home|tmp|var|run|etc)\/)/;
const COMMON_WORD =
  /^(postgres(ql)?|password|secret|example|default|changeme|(dis|en)abled|required|optional|testing|development|production|localhost|placeholder|undefined)$/i;

const ASSIGNMENT = /(?<!\w)(?=([A-Z][A-Z0-9_]{1,100})["']?(?:=|: )["']?([^\s"'`]{1,1024}))/dg;
/** Not code, a reference or a placeholder. */
const RANDOM_VALUE = /^(?=.*\d)(?=.*[A-Za-z])(?!.*(?:\.env\.|[([{<]))[^$]{8}/;

export function isSecretVariable(name: string, value: string): boolean {
  const words = `_${name.replace(/([a-z])([A-Z])/g, "$1_$2").replace(/\W/g, "_")}_`.toUpperCase();
  const isSetting = SETTING_NAME.test(words) && !/_SECRET_ID_$/.test(words);
  return SECRET_NAME.test(words) && !isSetting && !OPEN_KEY_NAME.test(words) && !PATH.test(value);
}

/** Whether a text may well have this value by chance. Such a secret is hidden only beside its name, or in a URL. */
export function isOrdinary(value: string): boolean {
  const isMixed = /\d/.test(value) && /[a-z]/i.test(value);
  return value.length < (isMixed ? 4 : 6) || COMMON_WORD.test(value);
}

/** The values in `NAME=value`, as a listing of an environment or a .env file has them. */
export function assignedSecrets(text: string, known: readonly string[]): Span[] {
  return [...text.matchAll(ASSIGNMENT)].flatMap(({ 1: name = "", 2: value = "", indices }) =>
    indices?.[2] && isSecretVariable(name, value) && (known.includes(value) || RANDOM_VALUE.test(value))
      ? [indices[2]]
      : [],
  );
}
