import fc from "fast-check";
import { expect, test } from "vitest";
import { jsonBytesOver } from "../src/index.js";

test("a value is over a limit exactly if its JSON is", () => {
  const values = fc.oneof(
    fc.jsonValue({ stringUnit: "binary" }),
    fc.constant(["\0".repeat(99)]),
    fc.date({ noInvalidDate: true }),
  );
  const property = fc.property(values, (value) => {
    const bytes = Buffer.byteLength(JSON.stringify(value));
    expect([jsonBytesOver(value, bytes - 1), jsonBytesOver(value, bytes)]).toEqual([bytes, undefined]);
  });
  fc.assert(property, { seed: 1 });
});
