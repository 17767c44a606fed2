// Secrets that are known by how they look. Each pattern starts at a boundary or has a bound, so none takes quadratic time.

/** From the first character up to, but without, the second. */
export type Span = readonly [start: number, end: number];

const TOKENS = [
  /lin_(?:api|oauth|wh)_\w{20,}/,
  /gh[pousr]_[A-Za-z0-9]{30,}|github_pat_\w{30,}/,
  /gl(?:pat|dt|rt|ptt)-[\w-]{20,}(?:\.\w{2}\.\w{9})?/,
  /sk-(?:ant|proj|svcacct|admin|or)-[\w-]{30,}|sk-[A-Za-z0-9]{32,}/,
  /[sr]k_(?:live|test)_[A-Za-z0-9]{16,}|whsec_[A-Za-z0-9+/]{24,}={0,2}/,
  /(?:xox[abeprs]|xapp)-\d[\w-]{10,}/,
  /(?:AKIA|ASIA)[A-Z0-9]{16}\b/,
  /AIza[\w-]{35}|ya29\.[\w.-]{30,}|GOCSPX-[\w-]{20,}/,
  /(?:npm|hf)_[A-Za-z0-9]{30,}|pypi-AgE[\w-]{30,}|dckr_pat_[\w-]{20,}/,
  /(?:do[por]_v1|shpat)_[a-f0-9]{32,}|SG\.[\w-]{22}\.[\w-]{43}|hvs\.[\w-]{24,}|AGE-SECRET-KEY-1\w{50,}/,
  /eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{8,}/,
];

/** The secret is each pattern's first group. A reference such as `$PASSWORD` or `<password>` is none. */
const URL_PASSWORDS = [
  /:\/\/[^\s:/?#"'<>]{0,256}:(?![$<{*])([^\s/?#"<>]{1,1024})@/dg,
  /[?&](?:ssl)?password=(?![$<{*])([^\s&#"'<>)`]+)/dg,
];
const FORMS = [
  ...URL_PASSWORDS,
  new RegExp(`(?:(?<![\\w-])|(?<=\\\\n))(${TOKENS.map(({ source }) => source).join("|")})`, "dg"),
  /:\/\/([A-Za-z0-9]{32,256})@/dg,
  /[?&](?:(?:access|refresh|private)_token|token|api_?key|client_secret|X-Amz-Signature)=([\w%+/=~.-]{15,}[\w=])/dgi,
  /\bAuthorization["']?: {0,4}["']?(?:Bearer|Basic|token) ((?![A-Z_]{1,64}\b|your)[\w+/=~.-]{15,}[\w=])/dgi,
  /hooks\.slack\.com\/services\/\w{1,32}\/\w{1,32}\/(\w{20,})/dg,
  /discord\.com\/api\/webhooks\/\d{1,32}\/([\w-]{20,})/dg,
];

const KEY_MARKER = /-----(BEGIN|END) [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----/g;
const KEY_LINE = /[A-Za-z0-9+/]{40}/;
const KEY_LINES = /^[\w+/=\s\\]*[\w+/=]/;

function spansOf(pattern: RegExp, text: string): Span[] {
  return [...text.matchAll(pattern)].flatMap(({ indices }) => (indices?.[1] ? [indices[1]] : []));
}

/** What is between the markers of a private key. Output that was cut may have only one of them. */
function privateKeys(text: string): Span[] {
  const markers = [...text.matchAll(KEY_MARKER)];
  return markers.flatMap((marker, at): Span[] => {
    const next = markers[at + 1];
    const isEnd = marker[1] === "END";
    if (isEnd && at > 0) return [];
    const start = isEnd ? 0 : marker.index + marker[0].length;
    const between = text.slice(start, isEnd ? marker.index : next?.index);
    const body = !isEnd && next?.[1] === "END" ? between : (KEY_LINES.exec(between)?.[0] ?? "");
    if (!KEY_LINE.test(body)) return [];
    return [[start + body.length - body.trimStart().length, start + body.trimEnd().length]];
  });
}

export function secretsByForm(text: string): Span[] {
  return [...FORMS.flatMap((form) => spansOf(form, text)), ...privateKeys(text)];
}

export function urlPasswords(text: string): string[] {
  return URL_PASSWORDS.flatMap((form) => spansOf(form, text)).map((span) => text.slice(...span));
}
