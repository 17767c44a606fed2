import type { Receipt } from "@linear-inbox/core";

export type Usage = NonNullable<NonNullable<Receipt["output"]>["usage"]>;

/** All that an agent's commands can reach. Paths are real, and the longest one that applies wins. */
export interface Reach {
  read: string[];
  write: string[];
  hidden: string[];
  hosts: readonly string[];
}

export interface Start {
  /** The lane's folder. */
  dir: string;
  /** The commands' temporary folder. */
  temp: string;
  /** A temporary folder that the commands cannot reach. */
  scratch: string;
  /** Undefined with no sandbox. */
  reach: Reach | undefined;
  /** The client's own environment. */
  env: NodeJS.ProcessEnv;
  /** The names in `env` that commands get too. */
  shared: string[];
  /** Variables for the commands alone. None is a secret. */
  commandEnv: Record<string, string>;
  /** The conversation to go on with: one that is known, or the folder's latest. */
  resume: { id: string } | "latest" | undefined;
  /** The user's own arguments. */
  args: readonly string[];
}

/** What a client's events have said so far. */
export interface Turn {
  conversation?: string | undefined;
  /** The model has said or done something. */
  answered?: boolean;
  usedTool?: boolean;
  /** The final message. */
  answer?: string | undefined;
  finished?: boolean;
  /** An `outage` is no fault of this request: a refused sign-in, a spent allowance or a model that is down. */
  failure?: { message: string; outage: boolean } | undefined;
  /** When a spent allowance comes back, in milliseconds since 1970. */
  resetsAt?: number | undefined;
  usage?: Usage | undefined;
}

/** What differs between the coding agents. */
export interface Client {
  /** The npm package that installs it. */
  package: string;
  /** The programs that its sandbox needs on Linux besides `bwrap`, each named as its package is. */
  needs: readonly string[];
  /** The figures of its usage that count from the start of the conversation, and not of the turn. */
  runningTotals: readonly (keyof Usage)[];
  /** Where it keeps its sign-in, its settings and every lane's conversation. */
  folder(env: NodeJS.ProcessEnv): string;
  command(start: Start): Promise<{ args: string[]; env: NodeJS.ProcessEnv; cwd: string }>;
  /** What one of its JSON events adds. An event that it does not know adds nothing. */
  read(event: unknown): Turn;
}
