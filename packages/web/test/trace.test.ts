import { expect, test } from "vitest";
import { draft } from "../../../test/support/feed.js";
import { chromiumPath, launch, visit } from "./chromium.js";
import { FAILING, newSite } from "./harness.js";

test.skipIf(!chromiumPath)(
  "the trace view gives each verdict in order, named by source, with its link",
  async ({ onTestFinished }) => {
    const { simulator, other, inbox, url } = await newSite({ consumers: FAILING });
    const issue = simulator.addIssue();
    simulator.comment({ issue });
    await inbox.sync();
    simulator.advance(1000);
    const { comment } = simulator.comment({ issue, actor: { bot: "<b>CI</b>" } });
    other.add(draft("a", { scope: { issue: { id: "another", identifier: "ENG-1" } } }));
    await inbox.sync({ wake: false });
    simulator.fail("wrong-key", { times: Infinity });

    const browser = await launch();
    onTestFinished(() => browser.close());
    const { page, troubles } = await visit(browser, `${url}/trace`, {
      viewport: { width: 390, height: 800 },
    });
    await page.getByRole("searchbox").fill("eng-1");
    await page.keyboard.press("Enter");
    await page.waitForSelector(".timeline");
    await page.waitForLoadState();
    expect(
      await page.locator(":is(.verdict, [aria-label=Also]) .callout p:first-child").allInnerTexts(),
    ).toEqual([
      expect.stringMatching(/^linear · Source linear cannot be polled: .*key/),
      expect.stringMatching(/^linear #1 · Uncertain: /),
      expect.stringMatching(/^feed #2 · Waiting: /),
      "linear · Dropped by include_bots: bot. By <b>CI</b>",
    ]);
    expect(await page.getByRole("link", { name: "Open what was dropped" }).getAttribute("href")).toBe(
      comment.url,
    );
    expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(390);
    await page.getByRole("link", { name: "Acknowledge or retry" }).click();
    await page.waitForURL(/\/wakes\/wake_/);
    expect(await page.locator("main").innerText()).toContain("the agent crashed");
    expect(troubles).toEqual([]);
  },
);

test.skipIf(!chromiumPath)(
  "the trace view leads with a request that one consumer missed, though another took it",
  async ({ onTestFinished }) => {
    const { simulator, inbox, url } = await newSite({
      consumers: { coder: { wake() {}, match: { events: ["assigned"] } }, other: { wake() {} } },
    });
    const { comment } = simulator.comment({ actor: simulator.addUser({ name: "Dana" }) });
    await inbox.sync();

    const browser = await launch();
    onTestFinished(() => browser.close());
    const { page, troubles } = await visit(browser, `${url}/trace`, {
      viewport: { width: 320, height: 800 },
    });
    for (const target of ["[ENG-1].", comment.url]) {
      await page.getByRole("searchbox").fill(target);
      await Promise.all([page.waitForNavigation(), page.keyboard.press("Enter")]);
      const headline = page.locator(".verdict .callout.warn");
      expect(await headline.innerText()).toMatch(/for coder by match.*By Dana.*consumers offer coder 1/s);
      expect(await headline.getByRole("link", { name: "Open the request" }).getAttribute("href")).toBe(
        comment.url,
      );
      expect(await page.getByRole("group", { name: "Also" }).innerText()).toContain("Consumed by other");
      expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(320);
    }
    expect(troubles).toEqual([]);
  },
);
