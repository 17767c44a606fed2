import { linear } from "@linear-inbox/host";
import { webHandler } from "@linear-inbox/web";
import { expect, test } from "vitest";
import { newDatabase } from "../../../test/support/database.js";
import { feed } from "../../../test/support/feed.js";
import { newInbox, recordingLogger } from "../../../test/support/inbox.js";
import { newSimulator } from "../../../test/support/simulator.js";

/** A copy of the inbox has only its public methods. */
async function pageOf(inbox) {
  const request = new Request("http://localhost/", { headers: { host: "localhost" } });
  return (await webHandler({ ...inbox })(request)).text();
}

test("Linear's cards need neither the source nor its key", async () => {
  const simulator = await newSimulator();
  const database = await newDatabase("sqlite", { realTime: true });
  const sources = [linear({ apiKey: simulator.apiKey, apiUrl: simulator.url })];
  const polling = await newInbox(database, { sources });
  await polling.sync();
  simulator.mention({ body: "It is **broken**" });
  await polling.sync();
  const page = await pageOf(await newInbox(database, {}));
  for (const piece of [">ENG-1<", "<strong>broken</strong>", "View in Linear"]) expect(page).toContain(piece);
});

test("an own source's card is shown as text, and a faulty one gives way to the plain record", async () => {
  const cards = {
    good: () => ({ tag: "<b>main", body: "**Failed**", badges: ["<i>nightly"], urgent: true }),
    malformed: () => ({ badges: "nightly" }),
    throwing: () => JSON.parse("{"),
  };
  const source = feed("builds", { card: ({ key }) => cards[key]() });
  source.add(...Object.keys(cards));
  const logger = recordingLogger();
  const inbox = await newInbox(await newDatabase("sqlite"), { sources: [source], logger });
  await inbox.sync();
  const page = await pageOf(inbox);
  const shown = ["&lt;b&gt;main", "&lt;i&gt;nightly", "<strong>Failed</strong>", "Urgent", "Summary of good"];
  for (const piece of [...shown, "Content of malformed", "Content of throwing"])
    expect(page).toContain(piece);
  expect(JSON.stringify(logger.lines)).toMatch(/no usable card for #3.*no usable card for #2/);
});
