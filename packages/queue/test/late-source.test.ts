import { describe, expect, test } from "vitest";
import { engines } from "../../../test/support/database.js";
import { draft, feed } from "../../../test/support/feed.js";
import { newStage, recorder } from "../../../test/support/wake-stage.js";

describe.each(engines)("on %s", (engine) => {
  test("a wider match applies to all that came while following was off, also from a source added meanwhile", async () => {
    const { open, source } = await newStage(engine);
    const { handler, keys } = recorder();
    const paused = { coder: { match: { events: ["commented"] }, wake: { handler, following: false } } };
    const inbox = await open({ consumers: paused });
    const added = feed("added");
    await inbox.addSource(added);
    source.add(draft("a", { event: "reacted" }));
    added.add(draft("b", { event: "reacted" }));
    await inbox.sync();
    await inbox.close();
    await (await open({ sources: [source, added], consumers: { coder: { wake: { handler } } } })).sync();
    expect(keys().flat().sort()).toEqual(["a", "b"]);
  });
});
