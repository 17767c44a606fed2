import type { Simulator } from "@linear-inbox/simulator";
import { describe, expect, test } from "vitest";
import { engines } from "../../../test/support/database.js";
import { newStage } from "../../../test/support/wake-stage.js";

const saying = ({ comments }: Simulator, text: string) => comments.filter(({ body }) => body === text);

describe.each(engines)("on %s", (engine) => {
  test("a reply goes under the thread's root, once", async () => {
    const { inbox, simulator } = await (await newStage(engine)).openLinear();
    const root = simulator.comment().comment;
    simulator.advance(1000);
    simulator.comment({ parent: root });
    await inbox.sync();
    const sent = await inbox.reply(2, "On it.");
    expect(sent).toMatchObject({ seq: 2, created: true });
    expect(await inbox.reply(2, "On it.")).toMatchObject({ id: sent.id, created: false });
    expect(saying(simulator, "On it.")).toMatchObject([{ id: sent.id, parentId: root.id }]);
    expect(await inbox.reply(2, "Done.")).toMatchObject({ created: true });
  });

  test("after a lost response there is one comment, which never comes back as a record", async () => {
    const { openLinear, asTimePasses } = await newStage(engine);
    const { inbox, simulator } = await openLinear();
    simulator.comment();
    await inbox.sync();
    simulator.fail("lost-response", { only: "commentCreate", times: Number.POSITIVE_INFINITY });
    const failures: unknown[] = [];
    inbox.reply(1, "On it.").catch((error) => failures.push(error));
    await asTimePasses(() => failures).toMatchObject([{ code: "network" }]);
    simulator.recover();
    // Under another's name, so that the rule against the viewer's own actions cannot be what drops it.
    const [comment] = saying(simulator, "On it.");
    simulator.notify({ type: "issueNewComment", comment, actor: simulator.addUser() });
    expect((await inbox.sync()).runs).toMatchObject([{ fetched: 1, stored: 0 }]);
    expect(await inbox.reply(1, "On it.")).toMatchObject({ created: false });
    expect(saying(simulator, "On it.")).toHaveLength(1);
  });

  test("the old seq of a comment still answers it after a mention replaced it", async () => {
    const { inbox, simulator } = await (await newStage(engine)).openLinear();
    simulator.mention({ mentionVisibleAfterMs: 5000 });
    await inbox.sync();
    simulator.advance(5000);
    await inbox.sync();
    expect(await inbox.reply(1, "On it.")).toMatchObject({ seq: 2, created: true });
    expect(await inbox.reply(2, "On it.")).toMatchObject({ created: false });
  });

  test("an unknown record, and a source that cannot reply, are wrong usage", async () => {
    const { open, source } = await newStage(engine);
    const inbox = await open();
    source.add("a");
    await inbox.sync();
    await expect(inbox.reply(1, "Hi")).rejects.toThrow("source feed cannot reply");
    await expect(inbox.reply(9, "Hi")).rejects.toMatchObject({ code: "usage" });
  });
});
