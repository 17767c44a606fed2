import assert from "node:assert/strict";
import Sqlite from "better-sqlite3";
import { inboxFedWith, sample } from "./records.js";
import { scoped } from "./scope.js";

export const FULL = 2;

/** Gives a connection the inbox's durability. */
export function makeDurable(sqlite) {
  sqlite.pragma("synchronous = FULL");
  assertDurable(sqlite);
}

export function assertDurable(sqlite) {
  assert.equal(sqlite.pragma("journal_mode", { simple: true }), "wal");
  assert.equal(sqlite.pragma("synchronous", { simple: true }), FULL);
}

/** A plain connection to an empty inbox, with all of its tables and indexes. */
export async function openBare(scope, path) {
  await scoped((inner) => inboxFedWith(inner, path, []));
  const sqlite = new Sqlite(path);
  scope.defer(() => sqlite.close());
  makeDurable(sqlite);
  return sqlite;
}

/** Returns a function that inserts records in one transaction, and does nothing else. */
export function inserter(sqlite) {
  const insert = sqlite.prepare(`
    insert into records (seq, source, key, event, team, issue, issue_id, stored_at, origin, body)
    values (?, ?, ?, ?, ?, ?, ?, ?, 'run 1', ?)`);
  let seq = 0;
  return sqlite.transaction((records) => {
    const storedAt = Date.now();
    for (const record of records) {
      const { team, issue } = record.scope;
      const labels = [team.key, issue.identifier, issue.id.toUpperCase()];
      insert.run(
        ++seq,
        sample.source.name,
        record.key,
        record.event,
        ...labels,
        storedAt,
        JSON.stringify(record),
      );
    }
  }).immediate;
}

/** Oldest first. */
export function storedKeys(path) {
  const sqlite = new Sqlite(path);
  const keys = sqlite.prepare("select key from records order by seq").pluck().all();
  sqlite.close();
  return keys;
}
