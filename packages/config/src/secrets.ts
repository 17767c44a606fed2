import { unescape as unescapeUrl } from "node:querystring";
import { proxySecrets } from "@linear-inbox/network";

import { heldSecrets } from "./held-secrets.js";
import { repositorySecrets } from "./repositories.js";
import { type Span, secretsByForm, urlPasswords } from "./secret-forms.js";
import { assignedSecrets, isOrdinary, isSecretVariable } from "./secret-variables.js";
import type { Settings } from "./settings.js";

const HIDDEN = "[secret]";
/** A shorter secret of letters alone may be part of a word. */
const MIN_UNIQUE_LENGTH = 12;

/** The database's passwords, as written and unescaped. In a parameter, + stands for a space. */
function passwordsIn(database: string): string[] {
  const written = [/^\w+:\/\/[^:/]*:([^/?#]+)@/g, /[?&](?:ssl)?password=([^&#]+)/g].flatMap((pattern) =>
    [...database.matchAll(pattern)].flatMap((match) => match[1] ?? []),
  );
  return written.flatMap((text) => [text, unescapeUrl(text), unescapeUrl(text.replaceAll("+", " "))]);
}

/** The inbox's own secrets that no command needs, besides the sources'. */
function withheldSecrets({ consumers, web }: Settings): string[] {
  const signing = [...consumers.values()].map(({ wake }) => wake?.http?.secret);
  return [web?.token, ...signing].flatMap((value) => value || []);
}

/** The secrets in the variables that a command gets. */
function passedSecrets({ consumers }: Settings): string[] {
  const environments = [process.env, ...[...consumers.values()].map(({ wake }) => wake?.env ?? {})];
  return environments
    .flatMap((env) => Object.entries(env))
    .flatMap(([name, value = ""]) => [
      ...(isSecretVariable(name, value) ? [value.trim()] : []),
      ...urlPasswords(value).flatMap((password) => [password, unescapeUrl(password)]),
    ]);
}

function heldBySource({ sources }: Settings, text: string): boolean {
  return sources.some((source) => source.holdsSecret?.(text));
}

/** This process's environment, without the variables that hold a key, a token, a client secret, a signing secret or the page's token. */
export function commandEnv(settings: Settings): NodeJS.ProcessEnv {
  const variables = [...settings.accounts.values()].flatMap((one) => [
    one.keyVariable,
    one.oauthVariables.client_secret,
  ]);
  const named = ["LINEAR_API_KEY", ...variables];
  const withheld = withheldSecrets(settings);
  const isSecret = (name: string, text: string): boolean =>
    named.includes(name) || heldBySource(settings, text) || withheld.some((value) => text.includes(value));
  return Object.fromEntries(
    Object.entries(process.env).filter(([name, value = ""]) => !isSecret(name, value)),
  );
}

/** As it is, as JSON and a URL write it, and as a command's output has it once that is made plain. */
function spellingsOf(secret: string): string[] {
  const escaped = [JSON.stringify(secret).slice(1, -1), encodeURIComponent(secret.toWellFormed())];
  return [secret, ...escaped, secret.replaceAll("\r", "")];
}

function placesOf(secret: string, text: string): Span[] {
  const mayBeInWord = secret.length < MIN_UNIQUE_LENGTH && /^([a-z]+|\d+|[\da-f]+)$/i.test(secret);
  const spans: Span[] = [];
  for (let start = text.indexOf(secret); start >= 0; start = text.indexOf(secret, start + secret.length)) {
    const end = start + secret.length;
    if (!mayBeInWord || !/[a-z\d]/i.test(text.charAt(start - 1) + text.charAt(end))) spans.push([start, end]);
  }
  return spans;
}

/** Spans may overlap. */
function hide(text: string, spans: Span[]): string {
  let [shown, from] = ["", 0];
  for (const [start, end] of spans.sort(([a], [b]) => a - b)) {
    if (start >= from) shown += text.slice(from, start) + HIDDEN;
    from = Math.max(from, end);
  }
  return shown + text.slice(from);
}

/** Takes the secrets out of a command's or a receiver's output, and leaves what is around them. */
export function redact(settings: Settings, text: string): string {
  const known = [
    ...withheldSecrets(settings),
    ...passedSecrets(settings),
    ...passwordsIn(settings.database),
    ...[...settings.consumers.values()].flatMap(
      ({ wake }) => wake?.repository?.flatMap(repositorySecrets) ?? [],
    ),
    ...proxySecrets(),
  ];
  const sought = new Set(known.filter((secret) => !isOrdinary(secret)).flatMap(spellingsOf));
  const holds = (part: string): boolean => heldBySource(settings, part);
  const spans = [
    ...[...sought].flatMap((secret) => placesOf(secret, text)),
    ...secretsByForm(text),
    ...assignedSecrets(text, known),
    ...heldSecrets(/\S+/g, text, holds),
  ];
  const shown = hide(text, spans);
  // A source's secret may have spaces.
  return hide(shown, heldSecrets(/.+/g, shown, holds));
}
