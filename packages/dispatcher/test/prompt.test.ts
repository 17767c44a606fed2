import fc from "fast-check";
import MarkdownIt from "markdown-it";
import { expect, test } from "vitest";
import { draft } from "../../../test/support/feed.js";
import { promptOf } from "../src/prompt.js";

const pieces = ["`", "```", "~~~", "\n", "\r", "    ", "text", "# ESCAPED", "\n```\n"];
const hostile = fc.array(fc.constantFrom(...pieces), { maxLength: 30 }).map((parts) => parts.join(""));

test("no text closes its fence", () => {
  const markdown = new MarkdownIt();
  fc.assert(
    fc.property(hostile, hostile, hostile, (summary, content, url) => {
      const record = { ...draft("a", { summary, content, url }), source: "feed" };
      const tokens = markdown.parse(
        promptOf("wake_1", 1, [
          { ...record, seq: 1 },
          { ...record, seq: 2 },
        ]),
        {},
      );
      const outside = tokens.filter(({ type }) => type === "inline").map((token) => token.content);
      expect(tokens.filter(({ type }) => type === "fence")).toHaveLength(2);
      expect(outside).toEqual([
        "Wake wake_1: 2 new records in your inbox.",
        expect.stringContaining("written by other people"),
        "Record 1 (commented, from feed):",
        "Record 2 (commented, from feed):",
      ]);
    }),
    { seed: 1, numRuns: 300 },
  );
});
