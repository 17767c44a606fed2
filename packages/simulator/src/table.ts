import type { Row } from "./entities.js";

export type OrderBy = "createdAt" | "updatedAt";

/** A row with its place in the order of insertion, which breaks ties. */
export interface Entry<T> {
  readonly row: T;
  readonly serial: number;
}

/** Rows indexed by id and by time. */
export class Table<T extends Row> {
  /** In the order of insertion. */
  readonly rows: T[] = [];
  readonly #byId = new Map<string, Entry<T>>();
  readonly #byCreatedAt: Entry<T>[] = [];
  readonly #byUpdatedAt: Entry<T>[] = [];
  #inOrder = true;
  #serial = 0;

  add(row: T): void {
    const entry = { row, serial: this.#serial++ };
    const newest = this.#byCreatedAt.at(-1);
    if (newest && newest.row.createdAt > row.createdAt) this.#inOrder = false;
    this.rows.push(row);
    this.#byId.set(row.id, entry);
    this.#byCreatedAt.push(entry);
    this.#byUpdatedAt.push(entry);
  }

  has(id: string): boolean {
    return this.#byId.has(id);
  }

  get(id: string): T | undefined {
    return this.#byId.get(id)?.row;
  }

  remove(id: string): void {
    const entry = this.#byId.get(id);
    if (!entry) return;
    this.#byId.delete(id);
    this.rows.splice(this.rows.indexOf(entry.row), 1);
    this.#byCreatedAt.splice(this.#byCreatedAt.indexOf(entry), 1);
    this.#byUpdatedAt.splice(this.#byUpdatedAt.indexOf(entry), 1);
  }

  /** All entries, or just those of `ids`, oldest first. */
  ascending(orderBy: OrderBy, ids?: ReadonlySet<string>): readonly Entry<T>[] {
    const compare = (a: Entry<T>, b: Entry<T>): number =>
      a.row[orderBy] - b.row[orderBy] || a.serial - b.serial;
    if (ids) return [...ids].flatMap((id) => this.#byId.get(id) ?? []).sort(compare);
    // `updatedAt` can change behind our back, but re-sorting a nearly sorted array is one pass.
    if (orderBy === "updatedAt") return this.#byUpdatedAt.sort(compare);
    if (!this.#inOrder) this.#byCreatedAt.sort(compare);
    this.#inOrder = true;
    return this.#byCreatedAt;
  }
}
