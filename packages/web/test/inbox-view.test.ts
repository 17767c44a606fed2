import type { Browser, Page } from "playwright-core";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { numbered } from "../../queue/test/harness.js";
import { chromiumPath, launch, seqsOn, visit } from "./chromium.js";
import { newSite, TOKEN } from "./harness.js";

const topOf = async (page: Page, selector: string) =>
  Math.round((await page.locator(selector).boundingBox()).y);
/** When its tab is shown, the page drops an answer that is on its way and asks again. Gives the time of that. */
const refresh = (page: Page) =>
  page.evaluate(() => {
    document.dispatchEvent(new Event("visibilitychange"));
    return Date.now();
  });

describe.skipIf(!chromiumPath)("the inbox view in Chromium", () => {
  let browser: Browser;
  beforeAll(async () => {
    browser = await launch();
  });
  afterAll(() => browser?.close());

  /** A tab on an inbox with `count` records. `arrive` adds more, and lets the tab ask for them. */
  async function open(count: number, options = {}) {
    const site = await newSite();
    let added = 0;
    async function add(more: number) {
      site.other.add(...numbered(added + more).slice(added));
      added += more;
      await site.inbox.sync();
    }
    await add(count);
    const { page, troubles } = await visit(browser, site.url, options);
    const newest = (seq: number) => expect.poll(async () => (await seqsOn(page))[0]).toBe(seq);
    return {
      ...site,
      page,
      troubles,
      add,
      newest,
      arrive: (more: number) => add(more).then(() => refresh(page)),
    };
  }

  test("arrivals join an untouched list, and wait while they would move the reader", async () => {
    const { page, arrive, newest, troubles } = await open(30, { viewport: { width: 390, height: 700 } });
    await arrive(1);
    await newest(31);

    await page.getByRole("searchbox").focus();
    await page.evaluate(() => scrollTo(0, 10));
    const places = async () => [await topOf(page, "[name=q]"), await topOf(page, "#record-31")];
    const before = await places();
    await arrive(2);
    await page.getByRole("link", { name: "2 new records" }).waitFor();
    expect(await places()).toEqual(before);
    await page.getByRole("link", { name: "2 new records" }).click();
    await newest(33);
    expect(await page.locator("#arrivals a").count()).toBe(0);
    expect(troubles).toEqual([]);
  });

  test("a flood leaves a scrolled reader in place, with the search box in sight", async () => {
    const { page, arrive } = await open(50);
    await page.evaluate(() => scrollTo(0, 1500));
    const before = await topOf(page, "#record-30");
    await arrive(300);
    await page.getByRole("link", { name: "50+ new records" }).waitFor();
    await page.keyboard.press("/");
    expect([await topOf(page, "#record-30"), await topOf(page, "[name=q]")]).toEqual([before, 10]);
  });

  test("Back and Forward step through the filters, each at its place, and all can be cleared", async () => {
    const { page, url, newest, troubles } = await open(50);
    const search = page.getByRole("searchbox");
    await page.evaluate(() => scrollTo(0, 1500));
    const before = await topOf(page, "#record-30");
    await search.pressSequentially("k1");
    await newest(20);
    await page.getByRole("combobox", { name: "Event" }).selectOption("assigned");
    await page.getByText("No records match").waitFor();

    await page.goBack();
    await newest(20);
    expect(await page.getByRole("combobox", { name: "Event" }).inputValue()).toBe("");
    await page.goBack();
    await newest(50);
    expect([await search.inputValue(), await topOf(page, "#record-30")]).toEqual(["", before]);
    await page.goForward();
    await newest(20);
    expect(await search.inputValue()).toBe("k1");

    await page.getByRole("link", { name: "Clear all" }).click();
    await page.waitForURL(`${url}/`);
    await newest(50);
    expect(troubles).toEqual([]);
  });

  test("Back from a trace returns to its card, whatever has arrived since, and Inbox leads to the top", async () => {
    const { page, add, newest } = await open(50);
    await page.locator("#record-20").scrollIntoViewIfNeeded();
    const before = await topOf(page, "#record-20");
    await page.locator("#record-20 .open").click();
    await page.waitForURL(/trace/);
    await add(70);
    await page.goBack();
    await page.locator("#record-20 .open:focus").waitFor();
    expect(await topOf(page, "#record-20")).toBe(before);

    const inbox = page.getByRole("link", { name: "Inbox", exact: true });
    await Promise.all([page.waitForEvent("load"), inbox.click()]);
    await add(1);
    await refresh(page);
    await newest(121);
    expect(await page.evaluate(() => scrollY)).toBe(0);
  });

  test("what a failed sync said goes when the source has recovered", async () => {
    const { url, simulator, inbox } = await newSite();
    const { page } = await visit(browser, `${url}/sources`);
    simulator.fail("wrong-key");
    await page.locator("#source-linear").getByRole("button", { name: "Sync now" }).click();
    await page.getByText("Could not sync linear").waitFor();
    await page.waitForLoadState();
    await inbox.sync({ force: true });
    await refresh(page);
    await page.getByText("Key refused").waitFor({ state: "detached" });
    expect(await page.getByText("Could not sync linear").count()).toBe(0);
  });

  test("a page that cannot be updated says since when, takes no action, and recovers", async () => {
    const site = await newSite({ token: TOKEN });
    const { page } = await visit(browser, `${site.url}/sources`);
    await page.getByLabel("Token").fill(TOKEN);
    await page.keyboard.press("Enter");
    const sync = page.getByRole("button", { name: "Sync now" }).first();
    await sync.waitFor();
    await page.waitForLoadState();
    const cookies = await page.context().cookies();
    const causes = {
      "does not answer": () => page.route("**/sources", (route) => route.abort()),
      "with an error": () => page.route("**/sources", (route) => route.fulfill({ status: 502 })),
      "signed out": () => page.context().clearCookies(),
    };
    for (const [cause, begin] of Object.entries(causes)) {
      await begin();
      const began = await refresh(page);
      const banner = page.getByRole("alert").filter({ hasText: cause });
      expect(Date.parse(await banner.locator("time").getAttribute("datetime"))).toBeLessThanOrEqual(began);
      expect([await sync.isDisabled(), await page.title()]).toEqual([
        true,
        expect.stringMatching(/^Out of date/),
      ]);
      expect(await page.locator(".content").evaluate((content) => getComputedStyle(content).filter)).toBe(
        "grayscale(1)",
      );

      expect(await page.locator("main").innerText()).not.toMatch(/\ds ago/);

      await page.unrouteAll();
      await page.context().addCookies(cookies);
      await refresh(page);
      await banner.waitFor({ state: "detached" });
      expect([await sync.isDisabled(), await page.getByRole("status").textContent()]).toEqual([
        false,
        "Live",
      ]);
    }
  });
});
