import type { Browser, Page } from "playwright-core";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { chromiumPath, launch, visit } from "./chromium.js";
import { crash, deliver, workSite } from "./work-site.js";

const focused = (page: Page) => page.locator(":focus").allInnerTexts();

describe.skipIf(!chromiumPath)("a refresh in Chromium", () => {
  let browser: Browser;
  beforeAll(async () => {
    browser = await launch();
  });
  afterAll(() => browser?.close());

  test("leaves the focus with its action when another button comes before it", async () => {
    let take: (receipt: unknown) => void;
    const taken = new Promise((resolve) => {
      take = resolve;
    });
    const { url, comment, wakes } = await workSite({ handler: () => taken });
    const synced = comment(1);
    await expect.poll(wakes).toMatchObject([{ state: "offered" }]);
    const [{ id }] = await wakes();
    const { page, troubles } = await visit(browser, `${url}/wakes/${id}`);
    await page.getByRole("button", { name: "Stop" }).focus();
    take(deliver());
    await synced;
    await page.getByRole("button", { name: "Acknowledge" }).waitFor();
    expect(await focused(page)).toEqual(["Stop"]);
    expect(troubles).toEqual([]);
  });

  test("keeps selected text when a section appears above it", async () => {
    const { url, comment } = await workSite({ handler: crash });
    const { page, troubles } = await visit(browser, `${url}/consumers`);
    await page.locator("#panels .section").selectText();
    await comment(1);
    await page.locator("#undecided").waitFor();
    expect(await page.evaluate(() => String(getSelection()).trim())).toBe("Consumers");
    expect(troubles).toEqual([]);
  });
});
