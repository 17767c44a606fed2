import type { User } from "./entities.js";
import type { SimulatorOptions } from "./options.js";
import type { Random } from "./random.js";
import { json, type Outcome, type Reply, refusals } from "./replies.js";
import { KEY_SCOPES, type Workspace } from "./workspace.js";

export const TOKEN_PATH = "/oauth/token";
const THIRTY_DAYS_IN_SECONDS = 30 * 24 * 3600;

/** An OAuth app that is installed as a user of its own. */
export interface App {
  readonly user: User;
  readonly clientId: string;
  readonly clientSecret: string;
  /** Every token that it was given, oldest first. `revokeKey` ends one. */
  readonly tokens: readonly string[];
}

type TokenFault =
  | "outage"
  | "throttled"
  | "drop"
  | "hang"
  /** A token is made, and then the connection drops. */
  | "lost-response"
  /** The app's client credentials tokens are not switched on. */
  | "grant-off"
  /** The token that is given does not work. */
  | "dead-token";

/** The token endpoint, which grants client credentials. */
export interface OAuth {
  /** How many requests it has had, failed ones included. */
  readonly attempts: number;
  /** Installs an app. `user` becomes its app user; by default a new one does. */
  addApp(user?: User): App;
  /** Lasts until `recover()` on this object. */
  fail(fault: TokenFault): void;
  recover(): void;
}

interface Installed extends App {
  readonly tokens: string[];
  scope?: string;
}

// Linear's own wording of these is not known, so they follow RFC 6749.
const refuse = (status: number, error: string, description: string): Reply =>
  json(status, { error, error_description: description });

export class TokenEndpoint implements OAuth {
  attempts = 0;
  #fault: TokenFault | undefined;
  readonly #apps = new Map<string, Installed>();
  readonly #workspace: Workspace;
  readonly #options: SimulatorOptions;
  readonly #random: Random;

  constructor(workspace: Workspace, options: SimulatorOptions, random: Random) {
    this.#workspace = workspace;
    this.#options = options;
    this.#random = random;
  }

  addApp(user = this.#workspace.directory.addUser({ name: "Agent App" })): App {
    user.app = true;
    const app = { user, clientId: this.#random.hex(32), clientSecret: this.#random.hex(32), tokens: [] };
    this.#apps.set(app.clientId, app);
    return app;
  }

  fail(fault: TokenFault): void {
    this.#fault = fault;
  }

  recover(): void {
    this.#fault = undefined;
  }

  answer(contentType: string, body: string): Outcome {
    this.attempts++;
    const fault = this.#fault;
    if (fault === "drop" || fault === "hang") return fault;
    if (fault === "outage") return refusals.outage();
    if (fault === "throttled") return { ...refusals.throttled(), headers: { "retry-after": "60" } };
    if (!contentType.startsWith("application/x-www-form-urlencoded"))
      return refuse(400, "invalid_request", "The body must be form-encoded");
    const reply = this.#grant(new URLSearchParams(body));
    return fault === "lost-response" ? "drop" : reply;
  }

  #grant(form: URLSearchParams): Reply {
    const app = this.#apps.get(form.get("client_id") ?? "");
    if (app?.clientSecret !== form.get("client_secret"))
      return refuse(401, "invalid_client", "Invalid client");
    if (form.get("grant_type") !== "client_credentials" || this.#fault === "grant-off")
      return refuse(400, "unsupported_grant_type", "Unsupported grant type");
    const asked = [...new Set((form.get("scope") ?? "").split(","))].sort();
    if (!asked.every((name) => /^[a-z:]+$/i.test(name))) return refuse(400, "invalid_scope", "Invalid scope");

    const { keys, scopes, expiries, now } = this.#workspace;
    const { tokenSeconds = THIRTY_DAYS_IN_SECONDS, newTokenEndsLast = false } = this.#options;
    const scope = asked.join(" ");
    if (newTokenEndsLast || scope !== app.scope) for (const token of app.tokens) keys.delete(token);
    // It has no prefix, so that a client cannot count on one to keep it secret.
    const token = this.#random.hex(64);
    app.tokens.push(token);
    app.scope = scope;
    if (this.#fault !== "dead-token") keys.set(token, app.user);
    scopes.set(
      token,
      KEY_SCOPES.filter((name) => asked.includes(name)),
    );
    expiries.set(token, now() + tokenSeconds * 1000);
    return json(200, { access_token: token, token_type: "Bearer", expires_in: tokenSeconds, scope });
  }
}
