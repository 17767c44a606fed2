import { expect, test } from "vitest";
import { DAY, HOUR, parseDuration } from "../src/index.js";

test.each([
  ["1500ms", 1500],
  [" 1.5s ", 1500],
  ["25h", 25 * HOUR],
  ["3d", 3 * DAY],
  ["0", 0],
  [250, 250],
])("%j is %i ms", (text, ms) => {
  expect(parseDuration(text, "overlap")).toBe(ms);
});

test.each(["5", "", "-1s", "2 parsecs", -1, Infinity])("%j is refused by the setting's name", (text) => {
  expect(() => parseDuration(text, "overlap")).toThrow(
    expect.objectContaining({ code: "config", message: expect.stringMatching(/^overlap: /) }),
  );
});
