import type { Span } from "./secret-forms.js";

// A source says whether a text holds one of its secrets, and not where. So the place is found by halving.

type Holds = (text: string) => boolean;

/** With more than this in one word or line, the rest of it counts as a secret. */
const MAX_SECRETS = 20;
/** A source may know a secret by its start alone, so the rest of the token counts too. */
const TOKEN_REST = /^[\w%+/=.-]*[\w%+/=-]/;

/** The number nearest to `no` for which `test` passes, given that it passes for `yes`. */
function boundary(yes: number, no: number, test: (at: number) => boolean): number {
  if (Math.abs(yes - no) <= 1) return yes;
  const middle = Math.floor((yes + no) / 2);
  return test(middle) ? boundary(middle, no, test) : boundary(yes, middle, test);
}

function secretsIn(text: string, holds: Holds): Span[] {
  const spans: Span[] = [];
  for (let from = 0; from < text.length && holds(text.slice(from)); ) {
    if (spans.length === MAX_SECRETS) return [...spans, [from, text.length]];
    const end = boundary(text.length, from, (at) => holds(text.slice(from, at)));
    const start = boundary(from, end, (at) => holds(text.slice(at, end)));
    // A link that is a secret goes with its scheme.
    const scheme = /https?:\/\/$/.exec(text.slice(Math.max(from, start - 8), start))?.[0] ?? "";
    from = end + (TOKEN_REST.exec(text.slice(end))?.[0].length ?? 0);
    spans.push([start - scheme.length, from]);
  }
  return spans;
}

/** Where the secrets that `holds` knows are, within each of the text's `parts`. */
export function heldSecrets(parts: RegExp, text: string, holds: Holds): Span[] {
  return [...text.matchAll(parts)].flatMap(({ 0: part, index }) =>
    secretsIn(part, holds).map(([start, end]): Span => [index + start, index + end]),
  );
}
