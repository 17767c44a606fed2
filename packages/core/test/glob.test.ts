import { expect, test } from "vitest";
import { compileGlobs } from "../src/index.js";

test.each([
  ["Billing*", " billing v2/eu ", true],
  ["e?g", "ENG", true],
  ["*bot*", "a\nbot", true],
  ["eng", "engineering", false],
  ["*@a.com", "me@axcom", false],
  ["*", undefined, false],
])("%j against %j is %s", (glob, value, matches) => {
  expect(compileGlobs(["other", glob])([value])).toBe(matches ? glob : undefined);
});

test("a no-break space, as in a pasted name, is a space", () => {
  expect(compileGlobs(["Web\u00a0Team"])(["web team"])).toBeDefined();
  expect(compileGlobs(["Web Team"])(["Web\u00a0Team"])).toBeDefined();
});
