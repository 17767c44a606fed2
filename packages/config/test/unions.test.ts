import { checkOptions, option } from "@linear-inbox/core";
import { expect, test } from "vitest";
import * as z from "zod";
import { toOptions } from "../src/file/to-options.js";

const { filledText, list, path, section } = option;
const entry = section("entry", {
  url: filledText,
  keyFile: path.optional(),
  teams: list(filledText).optional(),
});
const schema = section("outer", { place: z.union([filledText, entry, list(entry)]) });
const read = (place: unknown) =>
  checkOptions(
    schema,
    toOptions(schema, { place }, (name) => `/etc/${name}`),
  ).place;

test("a key may be text, a section or a list of sections, each read as a file writes it", () => {
  const written = { url: 5, key_file: "key", teams: "A, B" };
  const meant = { url: "5", keyFile: "/etc/key", teams: ["A", "B"] };
  expect([" a,b ", written, [written]].map(read)).toEqual(["a,b", meant, [meant]]);
});

test.for([
  [true, "place: must be text"],
  [{ teams: "A" }, "place.url: must be text"],
  [[{ url: "a" }, { url: "b", teams: {} }], "place.teams: must be a list"],
  [[{ url: "a", team: "A" }], "place.team: is not a known key"],
] as const)("%j is refused by the form that was meant", ([place, message]) => {
  expect(() => read(place)).toThrow(
    expect.objectContaining({ message: expect.stringContaining(message), fix: expect.stringMatching(/\w/) }),
  );
});
