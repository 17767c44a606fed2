import { describe, expect, test, vi } from "vitest";
import { engines } from "../../../test/support/database.js";
import { draft, feed } from "../../../test/support/feed.js";
import { failWith, never, newRunner } from "./harness.js";

const LONG = "long ".repeat(400);

function condensing(condense, fields = {}) {
  const source = feed("feed", { condense, ...fields });
  source.add(draft("long", { content: LONG, data: { body: LONG } }));
  return source;
}

describe.each(engines)("condensing on %s", (engine) => {
  test("is off by default", async () => {
    const { sync, stored } = await newRunner(engine);
    await sync(condensing(undefined));
    expect(await stored()).toMatchObject([{ content: LONG }]);
  });

  test("shortens long content only, and keeps the whole text", async () => {
    const { sync, stored } = await newRunner(engine);
    const source = condensing({ run: async (content, { record }) => `${record.key}: ${content.length}\n` });
    source.add("short");
    await sync(source);
    expect(await stored()).toMatchObject([
      { content: "long: 2000", uncondensed: LONG, data: { body: LONG } },
      { content: "Content of short" },
    ]);
  });

  test("is not spent on what is dropped or already stored", async () => {
    const { sync } = await newRunner(engine);
    const run = vi.fn(() => "short");
    const source = condensing({ run }, { rules: {}, batchSize: 1 });
    source.add(
      draft("long", { content: LONG }),
      draft("bot", { content: `${LONG}!`, actor: { id: "b", name: "b", kind: "bot" } }),
    );
    expect(await sync(source)).toMatchObject({ fetched: 3, stored: 1 });
    expect(run).toHaveBeenCalledOnce();
  });

  test.each([
    ["throws", failWith(new Error("no credit")), "no credit"],
    ["returns nothing", () => undefined, "the result was empty"],
    ["returns blanks", () => " \n", "the result was empty"],
    ["returns more", (content) => `${content} and more`, "the result was longer"],
  ])("that %s leaves the record whole, with a warning", async (_, run, why) => {
    const { sync, stored, log } = await newRunner(engine);
    expect((await sync(condensing({ run }))).outcome).toBe("ok");
    expect(await stored()).toMatchObject([{ content: LONG }]);
    expect(log).toEqual([`warn: long is stored uncondensed: ${why}`]);
  });

  test("is aborted at its timeout, and the record stored whole", async () => {
    const { sync, stored, advance } = await newRunner(engine);
    const run = vi.fn(never);
    const result = sync(condensing({ run, timeout: "2s" }));
    await expect.poll(() => run.mock.calls).toHaveLength(1);
    await advance(2000);
    expect((await result).outcome).toBe("ok");
    expect(run.mock.calls[0][1].signal.aborted).toBe(true);
    expect(await stored()).toMatchObject([{ content: LONG }]);
  });

  test("that is cut short by a shutdown is done again by the next run", async () => {
    const { sync, stored } = await newRunner(engine);
    const stopping = new AbortController();
    await sync(condensing({ run: () => stopping.abort() }), { signal: stopping.signal });
    await sync(condensing({ run: () => "short" }));
    expect(await stored()).toMatchObject([{ content: "short" }]);
  });
});
