import { setImmediate as nextTurn } from "node:timers/promises";

/** Whose task it is. A dead owner's tasks are dropped, and a frozen one's wait. */
export interface Owner {
  dead: boolean;
  frozenUntil: number;
}

interface Task {
  at: number;
  owner: Owner | undefined;
  run: (() => unknown) | undefined;
}

/** A history that needs more is a busy loop. */
const MAX_TASKS = 100_000;

/** The product waits for real turns too, some by the real clock. None may be left when the next task starts. */
async function turnsRunOut(): Promise<void> {
  do await nextTurn();
  while (process.getActiveResourcesInfo().includes("Immediate"));
}

/** Runs one task at a time, each until its promise chains have run out, so only the seed decides the order. */
export class Scheduler {
  /** True time since the history began. Each clock is an offset from it. */
  elapsed = 0;
  readonly #queue: Task[] = [];
  #ran = 0;

  /** Returns a function that cancels. */
  after(ms: number, run: () => unknown, owner?: Owner): () => void {
    const task: Task = { at: this.elapsed + Math.max(0, Math.ceil(ms)), owner, run };
    this.#enqueue(task);
    return () => {
      task.run = undefined;
    };
  }

  async pass(ms: number): Promise<void> {
    const end = this.elapsed + ms;
    await this.#runUntil(end);
    this.elapsed = end;
  }

  /** Stops the time of these owners for `ms`. */
  postpone(owners: readonly Owner[], ms: number): void {
    for (const task of this.#queue) if (task.owner && owners.includes(task.owner)) task.at += ms;
    this.#queue.sort((a, b) => a.at - b.at);
    for (const owner of owners) owner.frozenUntil = Math.max(owner.frozenUntil, this.elapsed) + ms;
  }

  /** Goes on until no task is left. */
  runOut(): Promise<void> {
    return this.#runUntil(Number.POSITIVE_INFINITY);
  }

  #enqueue(task: Task): void {
    this.#queue.splice(this.#queue.findLastIndex(({ at }) => at <= task.at) + 1, 0, task);
  }

  async #runUntil(end: number): Promise<void> {
    await turnsRunOut();
    for (let task = this.#queue[0]; task && task.at <= end; task = this.#queue[0]) {
      this.#queue.shift();
      const { at, owner, run } = task;
      if (!run || owner?.dead) continue;
      if (owner && owner.frozenUntil > at) {
        task.at = owner.frozenUntil;
        this.#enqueue(task);
        continue;
      }
      if (++this.#ran > MAX_TASKS) throw new Error(`still busy after ${MAX_TASKS} tasks`);
      this.elapsed = at;
      await run();
      await turnsRunOut();
    }
  }
}
