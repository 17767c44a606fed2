import Sqlite from "better-sqlite3";
import { expect, onTestFinished, test, vi } from "vitest";
import { draft, gate } from "../../../test/support/feed.js";
import { newStage, recorder } from "../../../test/support/wake-stage.js";

test("a function that outlasts its timeout is not resumed beside itself, though the timeout was never stored", async () => {
  const { open, source, location, asTimePasses } = await newStage("sqlite");
  const end = gate();
  const coder = recorder(() => end.opened);
  const warn = vi.fn();
  const options = {
    consumers: { coder: { wake: { handler: coder.handler, timeout: "2s", onUncertain: "resume" } } },
    logger: { debug() {}, info() {}, warn, error() {} },
  };
  const first = await open(options);
  source.add(draft("a"));
  void first.sync().catch(() => {});
  await expect.poll(() => coder.wakes).toHaveLength(1);

  const sqlite = new Sqlite(location);
  onTestFinished(() => void sqlite.close());
  sqlite.exec("create trigger refuse before update on wakes begin select raise(abort, 'refused'); end");
  await asTimePasses(() => warn.mock.calls.join()).toContain("no wake can be offered or settled");
  const closed = vi.fn();
  void first.close().then(closed);
  await asTimePasses(() => closed.mock.calls).toHaveLength(1);
  expect(warn.mock.calls.join()).toContain("was not stored");
  sqlite.exec("drop trigger refuse");

  coder.answer = () => {};
  const second = await open(options);
  await second.sync();
  expect(coder.wakes).toHaveLength(1);
  end.open();
  await expect.poll(() => second.sync().then(() => coder.wakes)).toMatchObject([{}, { resumed: "crash" }]);
});
