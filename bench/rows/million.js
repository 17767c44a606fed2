import assert from "node:assert/strict";
import { inserter, openBare } from "../harness/bare-sqlite.js";
import { interleave, ratio, series, timed } from "../harness/measure.js";
import { BATCH, inboxFedWith, slimRecords } from "../harness/records.js";
import { number } from "../harness/report.js";
import { scoped } from "../harness/scope.js";

export const title = "unread check and first page, in a large inbox";

const UNREAD_CAP = 10_000;
const FILL_STEP = 5000;

/** Set-up only, so it takes the quickest way. */
async function fill(scope, path, size) {
  const sqlite = await openBare(scope, path);
  for (const pragma of ["journal_mode = MEMORY", "synchronous = OFF", "cache_size = -500000"])
    sqlite.pragma(pragma);
  const insert = inserter(sqlite);
  for (let done = 0; done < size; done += FILL_STEP) insert(slimRecords(FILL_STEP));
  sqlite.exec(`update meta set last_seq = ${size}; update cursors set unread = ${size}`);
}

/** One timed look each for a consumer at the start of the log and one near its end. */
async function looksAt(scope, size) {
  const path = scope.file();
  await scoped((filling) => fill(filling, path, size));
  const inbox = await inboxFedWith(scope, path, []);
  const behind = await inbox.consumer();
  const current = await inbox.consumer("current");
  await current.seek(size - BATCH);

  const look = (consumer, waiting) => async () => {
    let count;
    let page;
    const ms = await timed(async () => {
      count = await consumer.unread();
      page = await consumer.read({ limit: BATCH });
    });
    assert.equal(count.unread, Math.min(waiting, UNREAD_CAP));
    const seqs = page.records.map(({ seq }) => seq);
    const expected = Array.from({ length: BATCH }, (_, n) => size - waiting + n + 1);
    assert.deepEqual(seqs, expected);
    return ms;
  };
  return { behind: look(behind, size), current: look(current, BATCH) };
}

export async function measure({ quick, scope }) {
  const [small, large] = quick ? [5000, 50_000] : [100_000, 1_000_000];
  const [few, many] = [await looksAt(scope, small), await looksAt(scope, large)];
  const result = {
    method: `unread() and then read() of 50, on an open inbox with a warm cache. The inboxes are filled
      beforehand, by bulk inserts of records without their texts (${JSON.stringify(slimRecords(1)[0]).length} bytes).`,
    series: [],
    figures: [],
  };
  for (const [place, name] of Object.entries({ behind: "all unread", current: "the last 50 unread" })) {
    const rounds = quick ? 100 : 1000;
    const times = await interleave({ rounds, warmUp: 50 }, { few: few[place], many: many[place] });
    const inLarge = series(`${number(large)} records, ${name}`, "ms", times.many);
    const inSmall = series(`${number(small)} records, ${name}`, "ms", times.few);
    result.series.push(inLarge, inSmall);
    result.figures.push(ratio(`large / small, ${name}`, inLarge, inSmall, { atMost: 1.5 }));
  }
  return result;
}
