import { claude } from "./claude.js";
import type { Client } from "./client.js";
import { codex } from "./codex.js";

export const CLIENTS = { claude, codex } satisfies Record<string, Client>;

/** What the config adds to the sandbox. */
export interface Grants {
  read: readonly string[];
  write: readonly string[];
  hosts: readonly string[];
}

/** A consumer's agent, as it is configured. */
export interface Agent {
  name: keyof typeof CLIENTS;
  args: readonly string[];
  /** Holds the folders of its lanes. */
  workdir: string | undefined;
  sandbox: Grants | false;
  /** For the client, which finds its sign-in there. Its commands get only the plain part. */
  inherited: NodeJS.ProcessEnv;
  /** For the client and its commands. */
  env: Readonly<Record<string, string>>;
  /** Hidden even where they lie in a folder that it may read. */
  privatePaths: readonly string[];
}
