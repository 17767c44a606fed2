import { dirname, join, resolve } from "node:path";
import { type Finding, InboxError, untilAborted } from "@linear-inbox/core";
import {
  type AuthorizeContext,
  type Credential,
  hashOf,
  KnownSecrets,
  tokenOf,
} from "../client/credential.js";
import { readPasted } from "../client/pasted-secret.js";
import { RequestError } from "../client/request-error.js";
import { stateFolder } from "../state-folder.js";
import { afterRequest, needsToken, reasonToWait, SHARED_APP_FIX, usableToken } from "./renewal.js";
import { type App, requestToken, SECRET_FIX } from "./request-token.js";
import { type TokenFailure, TokenFile, type TokenState } from "./token-file.js";

function errorOf({ code, message, fix, retryAt }: TokenFailure, now: number): InboxError {
  return new InboxError(code, message, { fix, retryAfterMs: retryAt && Math.max(0, retryAt - now) });
}

/** The value without what was pasted around it. One that cannot be right is kept, with the reason. */
function readPart(name: string, raw: string): { value: string; problem?: string } {
  const pasted = readPasted(raw);
  if ("problem" in pasted) return { value: raw, problem: `The app's ${name} ${pasted.problem}` };
  if (!/^lin_(api|wh)_/.test(pasted.value)) return pasted;
  return { ...pasted, problem: `The app's ${name} is a personal API key or a webhook's signing secret` };
}

/** An OAuth app, which gets its own tokens. */
export class AppCredential implements Credential {
  readonly canChange = true;
  readonly #app: App;
  readonly #problem: string | undefined;
  readonly #id: string;
  readonly #file: TokenFile;
  readonly #tokens = new KnownSecrets();
  #hasJustRead = false;

  constructor(given: App, tokenDir = join(stateFolder(), "tokens")) {
    const [id, secret] = [
      readPart("client id", given.clientId),
      readPart("client secret", given.clientSecret),
    ];
    const scopes = [...new Set(given.scopes)].sort();
    this.#app = { clientId: id.value, clientSecret: secret.value, scopes, tokenUrl: given.tokenUrl };
    this.#problem = id.problem ?? secret.problem;
    // The secret is part of the file's name, so a process with a wrong one neither uses nor disturbs the token.
    this.#id = hashOf(JSON.stringify([given.tokenUrl, id.value, secret.value, scopes]));
    this.#file = new TokenFile(resolve(tokenDir, `${this.#id.slice(0, 24)}.json`));
  }

  get scopes(): readonly string[] {
    return this.#app.scopes;
  }

  async authorize(context: AuthorizeContext): Promise<string> {
    if (this.#problem) throw new InboxError("auth", this.#problem, { fix: SECRET_FIX });
    const { clock, signal } = context;
    const refused = context.refused && tokenOf(context.refused);
    let state = this.#read();
    if (needsToken(state, clock.now(), refused))
      state = await untilAborted(this.#renew(state, refused, context), signal);
    const now = clock.now();
    const token = usableToken(state, now, refused);
    if (token) {
      this.#tokens.add(token.value);
      return `Bearer ${token.value}`;
    }
    const message = "The app's token expired as soon as it came";
    const fix = "Check oauth.token_url, and this machine's clock.";
    throw errorOf(reasonToWait(state, now) ?? state.failure ?? { code: "api", message, fix }, now);
  }

  explain(refusal: RequestError): RequestError {
    const message = refusal.message.replace(/([Tt]he) API key/, "$1 app's token");
    const { permanent } = refusal;
    const fix = permanent
      ? "Add the scope to oauth.scopes. Writes need `write`."
      : `Check that the app is still installed in the workspace. ${SHARED_APP_FIX}`;
    return new RequestError("auth", "refused", message, { fix, permanent });
  }

  async id(): Promise<string> {
    return this.#id;
  }

  isIn(text: string): boolean {
    // Another process may have got the token. Redaction asks about each word, so one read serves them all.
    if (!this.#hasJustRead) {
      this.#hasJustRead = true;
      queueMicrotask(() => {
        this.#hasJustRead = false;
      });
      this.#read();
    }
    return text.includes(this.#app.clientSecret) || this.#tokens.areIn(text);
  }

  /** The lines of `doctor`, once a request has worked. They ask for no token. */
  findings(): Finding[] {
    const { token, failure } = this.#read();
    const until = token ? new Date(token.expiresAt).toISOString() : "it is refused";
    const kept = `The app's token is kept in ${this.#file.path}, and lasts until ${until}`;
    const findings: Finding[] = [this.#notShared() ?? { level: "ok", message: kept }];
    if (failure) {
      const message = `The app's token could not be renewed: ${failure.message}`;
      findings.push({ level: "warn", message, fix: failure.fix });
    }
    const abilities = { "app:assignable": "delegate an issue to", "app:mentionable": "mention" };
    for (const [scope, ability] of Object.entries(abilities)) {
      if (this.#app.scopes.includes(scope)) continue;
      const message = `Without the scope ${scope}, nobody can ${ability} the app`;
      findings.push({ level: "warn", message, fix: "Add it to oauth.scopes." });
    }
    return findings;
  }

  #read(): TokenState {
    const state = this.#file.read();
    if (state.token) this.#tokens.add(state.token.value);
    return state;
  }

  #notShared(): Finding | undefined {
    const { path, problem } = this.#file;
    if (!problem) return undefined;
    return {
      level: "warn",
      message: `The app's token cannot be kept in ${dirname(path)} (${problem}), so each process gets its own`,
      fix: "Set oauth.token_dir to a folder that this user may write to.",
    };
  }

  async #renew(
    seen: TokenState,
    refused: string | undefined,
    context: AuthorizeContext,
  ): Promise<TokenState> {
    const { clock, logger, signal } = context;
    let hasAsked = false;
    const after = await this.#file.update(signal, async (state) => {
      const now = clock.now();
      // Whoever had the lock meanwhile asked for this caller too, whether that worked or not.
      const hasJustFailed = state.failure && state.revision !== seen.revision;
      if (!needsToken(state, now, refused) || hasJustFailed || reasonToWait(state, now)) return state;
      hasAsked = true;
      return afterRequest(state, await requestToken(this.#app, context), clock.now(), refused);
    });
    if (!hasAsked) return after;
    if (!after.failure) logger.debug("The app has a new token");
    else if (usableToken(after, clock.now(), refused))
      logger.warn(`The app's token could not be renewed, and still works: ${after.failure.message}`);
    const notShared = this.#notShared();
    if (notShared) logger.warn(`${notShared.message}. ${notShared.fix}`);
    return after;
  }
}
