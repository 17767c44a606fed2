import { MINUTE } from "@linear-inbox/core";
import { expect, test, vi } from "vitest";
import { newDatabase } from "../../../test/support/database.js";
import { feed } from "../../../test/support/feed.js";
import { newInbox } from "../../../test/support/inbox.js";
import { Session } from "../src/session.js";

test("an idle session does not read the consumers, and still notices one that another process adds", async () => {
  const database = await newDatabase("sqlite");
  const inbox = await newInbox(database, { sources: [feed()] });
  const reads = vi.spyOn(inbox, "consumers");
  const session = new Session(inbox, { consumer: undefined, logger: inbox.logger });
  const opened: string[] = [];
  const pushing = session.push(
    async () => {},
    ({ name }) => {
      opened.push(name);
      return { run: () => new Promise(() => {}), wait: async () => undefined };
    },
  );
  await database.advance(MINUTE);
  // The first look at the database may count as a change.
  expect(reads.mock.calls.length).toBeOneOf([1, 2]);

  await newInbox(database, { sources: [feed()], consumers: { coder: { wake: { mcp: true } } } });
  await expect.poll(() => database.advance(1000).then(() => opened)).toEqual(["coder"]);
  session.end();
  await pushing;
});
