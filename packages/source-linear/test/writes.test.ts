import type { EventDraft, SentReply } from "@linear-inbox/core";
import type { Simulator } from "@linear-inbox/simulator";
import { describe, expect, test } from "vitest";
import type { LinearData } from "../src/index.js";
import { Harness, present, START, startedOverHttp } from "./harness.js";

const TYPES = [
  "assigned",
  "comments",
  "mentioned",
  "projects",
  "initiatives",
  "documents",
  "teamUpdateNewComment",
  "teamUpdateMention",
];
const project = (sim: Simulator) => sim.addProject({ name: "Billing" });

function send(inbox: Harness, record: EventDraft<LinearData>, text = "On it"): Promise<SentReply> {
  return present(inbox.source.reply?.(record, text)).send(inbox.context());
}

describe("reply", () => {
  test("goes under the root of the record's thread, as the viewer", async () => {
    const inbox = await startedOverHttp();
    const root = inbox.sim.comment().comment;
    inbox.sim.comment({ parent: root });
    const record = await inbox.latest();
    const sent = await send(inbox, record);
    const made = present(inbox.sim.comments.at(-1));
    expect(made).toMatchObject({ body: "On it", parentId: root.id, user: inbox.sim.viewer });
    expect(sent).toEqual({ id: made.id, url: made.url, created: true });
    expect(inbox.source.reply?.(record, "On it").key).toBe(`comment:${made.id}`);
    expect((await inbox.poll()).records).toEqual([]);
  });

  test("to a record without a comment starts a thread", async () => {
    const inbox = await startedOverHttp();
    const { issue } = inbox.sim.assign();
    await send(inbox, await inbox.latest());
    expect(inbox.sim.comments).toMatchObject([{ parentId: null, subject: { issue } }]);
  });

  test.each<[string, (sim: Simulator) => NonNullable<Parameters<Simulator["comment"]>[0]>]>([
    ["an issue in a project", (sim) => ({ issue: sim.addIssue({ project: project(sim) }) })],
    ["a project", (sim) => ({ on: { project: project(sim) } })],
    ["a project update", (sim) => ({ on: { projectUpdate: project(sim) } })],
    ["an initiative", () => ({ on: { initiative: "Growth" } })],
    ["an initiative update", () => ({ on: { initiativeUpdate: "Growth" } })],
    ["a document", () => ({ on: { document: "Plan" } })],
    ["a team update", () => ({ on: { teamUpdate: true } })],
  ])("reaches a thread on %s", async (_, place) => {
    const inbox = await startedOverHttp({ types: TYPES });
    const { comment } = inbox.sim.comment(place(inbox.sim));
    await send(inbox, await inbox.latest());
    expect(inbox.sim.comments.at(-1)).toMatchObject({ parentId: comment.id, subject: comment.subject });
  });

  test.each([200, 400] as const)(
    "twice makes one comment, with a conflict as HTTP %i",
    async (conflictStatus) => {
      const inbox = await startedOverHttp({}, { conflictStatus });
      inbox.sim.assign();
      const record = await inbox.latest();
      const { id } = await send(inbox, record);
      expect(await send(inbox, record)).toEqual({ id, created: false });
      expect(inbox.sim.requests.at(-2)?.status).toBe(conflictStatus);
      await send(inbox, record, "Something else");
      expect(inbox.sim.comments.map(({ body }) => body)).toEqual(["On it", "Something else"]);
    },
  );

  test("makes one comment when responses are lost", async () => {
    const inbox = await startedOverHttp();
    inbox.sim.assign();
    const record = await inbox.latest();
    inbox.sim.fail("lost-response", { times: 4, only: "commentCreate" });
    await expect(send(inbox, record)).rejects.toMatchObject({ code: "network" });
    expect(await send(inbox, record)).toMatchObject({ created: false });
    expect(inbox.sim.comments).toHaveLength(1);
  });

  test("arrives at another agent that is subscribed", async () => {
    const inbox = await startedOverHttp();
    const { sim } = inbox;
    const peer = sim.addUser();
    const other = new Harness(sim, { apiKey: sim.addKey(peer) }, fetch);
    await other.poll();
    sim.subscribe(peer);
    sim.subscribe(sim.viewer);
    sim.assign();
    await send(inbox, await inbox.latest());
    expect(await other.latest()).toMatchObject({ event: "commented", actor: { id: sim.viewer.id } });
    expect(sim.notifications).toHaveLength(2);
  });

  test("by two users whose sources have one name makes a comment for each, once", async () => {
    const inbox = await startedOverHttp();
    const peer = inbox.sim.addUser();
    const other = new Harness(inbox.sim, { apiKey: inbox.sim.addKey(peer) }, fetch);
    inbox.sim.comment();
    const record = await inbox.latest();
    for (const agent of [inbox, other, inbox, other]) await send(agent, record);
    expect(inbox.sim.comments.slice(1).map(({ user }) => user)).toEqual([inbox.sim.viewer, peer]);
  });

  test("is refused before any request if it is empty, too long or has no place to go", async () => {
    const inbox = await startedOverHttp({ types: TYPES });
    inbox.sim.comment({ on: { projectMilestone: project(inbox.sim) } });
    const record = await inbox.latest();
    for (const [text, message] of [
      [" \n", /empty/],
      ["x".repeat(50_001), /limit is 50000/],
      ["Hi", /names nothing/],
    ] as const) {
      expect(() => inbox.source.reply?.(record, text)).toThrow(
        expect.objectContaining({ code: "usage", message: expect.stringMatching(message) }),
      );
    }
  });

  test("to an inline comment names the description", async () => {
    const inbox = await startedOverHttp();
    const { comment } = inbox.sim.comment({ inline: true });
    await send(inbox, await inbox.latest());
    expect(inbox.sim.comments[1]).toMatchObject({
      parentId: comment.id,
      documentContentId: expect.any(String),
    });
  });

  test.each(["projectUpdateMention", "initiativeUpdateMention", "teamUpdateMention"])(
    "to a %s joins the update's one thread",
    async (type) => {
      const inbox = await startedOverHttp({ types: TYPES });
      inbox.sim.notify({ type });
      const record = await inbox.latest();
      const { id } = await send(inbox, record);
      for (const text of ["On it", "Second", "Third"]) await send(inbox, record, text);
      expect(inbox.sim.comments.map(({ parentId }) => parentId)).toEqual([null, id, id]);
    },
  );

  test("to an assignment joins the first reply's thread, and starts another if that is gone", async () => {
    const inbox = await startedOverHttp();
    inbox.sim.assign();
    const record = await inbox.latest();
    const { thread } = present(inbox.source.reply?.(record, "First"));
    const join = (text: string) => present(inbox.source.reply?.(record, text, thread)).send(inbox.context());
    for (const text of ["First", "First", "Second"]) expect((await join(text)).thread).toBeUndefined();
    expect(inbox.sim.comments).toMatchObject([{ id: thread, parentId: null }, { parentId: thread }]);
    inbox.sim.deleteComment(present(inbox.sim.comments[0]));
    const third = await join("Third");
    expect(inbox.sim.comments.at(-1)).toMatchObject({ id: third.thread, parentId: null });
  });

  test.each<[string, (sim: Simulator, thread: Simulator["comments"]) => unknown, boolean]>([
    ["whose root is deleted goes on the issue", (sim, [root]) => sim.deleteComment(present(root)), false],
    [
      "that is synced goes on the issue",
      (_, [root]) => Object.assign(present(root), { synced: true }),
      false,
    ],
    ["whose last reply is deleted stays in it", (sim, [, last]) => sim.deleteComment(present(last)), true],
  ])("to a thread %s, once", async (_, change, isInThread) => {
    const inbox = await startedOverHttp();
    const { sim } = inbox;
    const root = sim.comment().comment;
    const last = sim.comment({ parent: root }).comment;
    const record = await inbox.latest();
    change(sim, [root, last]);
    expect(await send(inbox, record)).toMatchObject({ created: true });
    expect(await send(inbox, record)).toMatchObject({ created: false });
    expect(sim.comments.filter(({ body }) => body === "On it")).toMatchObject([
      { parentId: isInThread ? root.id : null, subject: root.subject },
    ]);
  });

  test("is not made again on the issue when its thread is deleted afterwards", async () => {
    const inbox = await startedOverHttp();
    const { comment } = inbox.sim.comment();
    const record = await inbox.latest();
    await send(inbox, record);
    inbox.sim.deleteComment(comment);
    expect(await send(inbox, record)).toMatchObject({ created: false });
  });

  test("says so if the issue is gone", async () => {
    const inbox = await startedOverHttp();
    inbox.sim.comment();
    const record = await inbox.latest();
    inbox.sim.fail("entity-missing", { times: Infinity });
    await expect(send(inbox, record)).rejects.toMatchObject({
      code: "api",
      permanent: true,
      fix: expect.stringMatching(/deleted/),
    });
  });
});

describe("markRead", () => {
  test("marks the record's notifications, passes one that is gone, and leaves a sibling unread", async () => {
    const inbox = await startedOverHttp();
    const { mention, comment } = inbox.sim.mention();
    const record = await inbox.latest();
    const sibling = inbox.sim.comment();
    inbox.sim.remove(mention);
    await inbox.source.markRead?.(record, inbox.context());
    expect([comment.readAt, sibling.readAt]).toEqual([START, null]);
  });

  test("fails when Linear does, so that it is tried again", async () => {
    const inbox = await startedOverHttp();
    inbox.sim.assign();
    const record = await inbox.latest();
    inbox.sim.fail("quota-spent");
    await expect(inbox.source.markRead?.(record, inbox.context())).rejects.toMatchObject({
      code: "rate-limited",
    });
  });
});
