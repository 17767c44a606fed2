import { DAY } from "@linear-inbox/core";
import { expect, test } from "vitest";
import { present, started } from "./harness.js";

test("each edit that mentions the agent is a record of its own, once", async () => {
  const inbox = await started();
  const { comment } = inbox.sim.comment({ body: "It is slow" });
  await inbox.poll();
  for (const body of ["@agent please profile it", "@agent and fix it"]) {
    inbox.sim.mentionByEdit(comment, body);
    await inbox.poll();
  }
  await inbox.poll({ sinceMs: DAY });
  const key = expect.stringMatching(new RegExp(`^comment:${comment.id}:[0-9a-f]{12}$`));
  expect(inbox.events).toMatchObject([
    { key: `comment:${comment.id}`, event: "commented", data: { comment: { body: "It is slow" } } },
    { key, event: "mentioned", content: expect.stringContaining("profile it") },
    { key, event: "mentioned", content: expect.stringContaining("fix it") },
  ]);

  const edited = present(inbox.events[1]);
  await inbox.source.reply?.(edited, "On it").send(inbox.context());
  expect(inbox.sim.comments.at(-1)?.parentId).toBe(comment.id);
  expect((await inbox.source.explain?.({ keyPrefix: edited.key }, inbox.context()))?.steps).toHaveLength(3);
});

test.each(["unchanged", "deleted"])("a late mention whose comment is %s adds no record", async (fate) => {
  const inbox = await started();
  const { comment } = inbox.sim.mention({ mentionVisibleAfterMs: 1000 }).comment;
  await inbox.poll();
  if (fate === "deleted") inbox.sim.deleteComment(comment);
  inbox.sim.advance(1000);
  await inbox.poll();
  expect(inbox.events).toMatchObject([{ key: `comment:${comment.id}`, event: "mentioned" }]);
});
