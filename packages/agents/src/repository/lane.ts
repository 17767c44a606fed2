import { lstatSync, mkdirSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { entriesOf } from "../paths.js";
import { replaceFile } from "../replace-file.js";
import type { Repositories } from "./entry.js";
import { keptIn, removeAll } from "./files.js";
import { bytesOf, type LocalCall, localGit } from "./local-git.js";
import { hasWorkDue, type State, writeState } from "./state.js";
import { storeOf } from "./store.js";

const CONFIG = "[core]\nrepositoryformatversion = 0\nbare = false\n[checkout]\nworkers = 0\n";

/** A lane's folder, with the git folder and the state that only the inbox writes. Its user holds the lane's lock. */
export class Lane {
  readonly repositories: Repositories;
  readonly name: string;
  readonly dir: string;
  readonly gitDir: string;
  signal: AbortSignal;
  #state: State;

  constructor(repositories: Repositories, name: string, state: State, signal: AbortSignal) {
    // The sandbox shows only real paths, and git's own files name these.
    this.repositories = { ...repositories, workdir: realpathSync(repositories.workdir) };
    this.name = name;
    this.dir = join(this.repositories.workdir, name);
    this.gitDir = keptIn(this.repositories.workdir, "git", name);
    this.signal = signal;
    this.#state = state;
  }

  get state(): Readonly<State> {
    return this.#state;
  }

  get sharedObjects(): string {
    return join(storeOf(this.repositories.workdir, this.state.url), "objects");
  }

  /** False if somebody has deleted it, though a wake makes an empty one. */
  get hasFolder(): boolean {
    return this.#isRealFolder() && entriesOf(this.dir).length > 0;
  }

  /** A sandbox that goes by paths lets the agent put a link in the folder's place. */
  #isRealFolder(): boolean {
    return lstatSync(this.dir, { throwIfNoEntry: false })?.isDirectory() ?? false;
  }

  save(change: Partial<State>): void {
    const state = { ...this.#state, ...change };
    if (!hasWorkDue(state)) state.failure = undefined;
    writeState(this.repositories.workdir, this.name, state);
    this.#state = state;
  }

  run(args: string[], call: Partial<LocalCall> = {}): ReturnType<typeof localGit> {
    return localGit(args, { gitDir: this.gitDir, env: this.repositories.env, signal: this.signal, ...call });
  }

  /** For a command that prints one object's id. */
  async id(args: string[], call?: Partial<LocalCall>): Promise<string> {
    return (await this.run(args, call)).out.trim();
  }

  /** Makes the git folder agree with the state, whatever `setup` or a kill left in it. */
  writeGitFolder(head = this.state.head): void {
    const { branch, base, baseTip, leftBySetup } = this.state;
    const write = (name: string, text: string | Buffer): void => replaceFile(join(this.gitDir, name), text);
    for (const name of ["index.lock", "refs/heads", "refs/remotes"])
      rmSync(join(this.gitDir, name), { recursive: true, force: true });
    mkdirSync(join(this.gitDir, "refs"), { recursive: true });
    write("config", CONFIG);
    write("objects/info/alternates", `${this.sharedObjects}\n`);
    write("packed-refs", `${head} refs/heads/${branch}\n${baseTip} refs/remotes/origin/${base}\n`);
    write("HEAD", `ref: refs/heads/${branch}\n`);
    const patterns = leftBySetup?.made.map(
      (path) => `/${path.replace(/[\\*?[ ]/g, "\\$&").replaceAll("\n", "?")}\n`,
    );
    write("info/exclude", bytesOf(patterns?.join("") ?? ""));
  }

  /** For the agent, `setup` and people. The inbox never reads it, and replaces whatever the agent put there. */
  async writeGitFile(): Promise<void> {
    if (!this.#isRealFolder()) return;
    const file = join(this.dir, ".git");
    await removeAll(file);
    writeFileSync(file, `gitdir: ${this.gitDir}\n`, { flag: "wx" });
  }
}
