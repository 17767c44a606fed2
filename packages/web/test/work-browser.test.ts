import { HOUR, SECOND } from "@linear-inbox/core";
import type { Browser, Locator } from "playwright-core";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { chromiumPath, launch, visit } from "./chromium.js";
import { crash, deliver, workSite } from "./work-site.js";

const REFUSAL = "Nothing was done, because the page had just changed";

/** Rests the pointer on a button that can be pressed, and gives that place. */
async function aimAt(button: Locator): Promise<{ x: number; y: number }> {
  await button.click({ trial: true });
  const { x, y, width, height } = await button.boundingBox();
  const place = { x: x + width / 2, y: y + height / 2 };
  await button.page().mouse.move(place.x, place.y);
  return place;
}

describe.skipIf(!chromiumPath)("in Chromium", () => {
  let browser: Browser;
  beforeAll(async () => {
    browser = await launch();
  });
  afterAll(() => browser?.close());

  test("a double click acknowledges one wake, though another has slid into its place", async () => {
    const { url, comment, wakes } = await workSite({ handler: crash });
    await comment(1, 2, 3, 4);
    const [first, second] = await wakes();
    const { page, troubles } = await visit(browser, `${url}/sources`);
    await page.clock.pauseAt(Date.now() + HOUR);
    await page.goto(`${url}/consumers`);
    const button = page.getByRole("button", { name: "Acknowledge" }).first();
    const acknowledged = async ({ id }) => {
      await page.getByText(`Acknowledged ${id}`).waitFor();
      await page.waitForLoadState();
    };
    // From now on the page has a line that says what was done, so its rows stand in the same places.
    await page.clock.runFor(SECOND);
    await button.click();
    await acknowledged(first);

    await page.clock.runFor(SECOND);
    const { x, y } = await aimAt(button);
    await page.mouse.click(x, y);
    await acknowledged(second);
    // A touch screen counts no clicks, so it is the time that tells.
    await page.mouse.click(x, y);
    await page.getByText(REFUSAL).waitFor();
    // However slow the system lets a double click be.
    await page.clock.runFor(SECOND);
    await page.mouse.down({ clickCount: 2 });
    await page.mouse.up({ clickCount: 2 });

    await page.getByRole("button", { name: "Retry all" }).click();
    await page.getByText("2 wakes will be offered again").waitFor();
    expect((await wakes()).map(({ state }) => state)).toEqual([
      "consumed",
      "consumed",
      "uncertain",
      "uncertain",
    ]);
    expect(troubles).toEqual([]);
  });

  test("a Stop that a refresh has put under the pointer takes no click, until the user has been told", async () => {
    const { url, comment, wakes, inbox } = await workSite({ handler: deliver });
    await comment(1, 2);
    const [first, second] = await wakes();
    const { page, troubles } = await visit(browser, `${url}/consumers`);
    const { x, y } = await aimAt(page.locator(`#running-${first.id}`).getByRole("button", { name: "Stop" }));
    await inbox.ackWake(first.id);
    await page.locator(`#running-${first.id}`).waitFor({ state: "detached" });
    await page.locator(`#running-${second.id} button[aria-disabled=false]:hover`).waitFor();

    await page.mouse.click(x, y);
    await page.getByText(REFUSAL).waitFor();
    expect(await wakes()).toMatchObject([{ state: "consumed" }, { state: "delivered" }]);
    await page.mouse.click(x, y);
    await page.getByText(`Stopped ${second.id}`).waitFor();
    expect(troubles).toEqual([]);
  });

  test("a wake's page opens long output at its end, and says when the wake has left the log", async () => {
    const { url, comment, wakes } = await workSite({ exec: ["seq", "500"] });
    await comment(1);
    const [{ id }] = await wakes();
    const { page } = await visit(browser, `${url}/wakes/${id}`);
    const output = await page.locator(".printed pre").evaluate((box) => {
      const text = new Range();
      text.selectNodeContents(box);
      const { height, bottom } = box.getBoundingClientRect();
      return { height, hiddenBelow: text.getBoundingClientRect().bottom > bottom };
    });
    expect([output.height < 400, output.hiddenBelow]).toEqual([true, false]);

    await page.route(`**/${id}`, (route) => route.continue({ url: `${url}/wakes/wake_0` }));
    await page.evaluate(() => document.dispatchEvent(new Event("visibilitychange")));
    await page.getByText("The server no longer has this page").waitFor();
  });

  test("without script, a page that has grown old acts on nothing, and all fits a phone", async () => {
    const long = "W".repeat(300);
    const exec = ["sh", "-c", `echo ${long}; echo ${long} >&2; exit 1`];
    const { url, comment, wakes, inbox } = await workSite({ exec, pauseAfter: 2, concurrency: 1 });
    await comment(1);
    const [{ id }] = await wakes();
    const phone = { javaScriptEnabled: false, viewport: { width: 320, height: 640 } };
    const { page } = await visit(browser, `${url}/consumers`, phone);
    await page.locator(`#wake-${id}`).getByRole("link", { name: "ENG-1" }).click();
    await page.waitForURL(`${url}/wakes/${id}`);
    await inbox.retryWake(id);
    await comment(2, 3, 4);
    await page.getByRole("button", { name: "Acknowledge" }).press("Enter");
    await page.getByText("it is now uncertain in attempt 2").waitFor();
    expect((await wakes())[0]).toMatchObject({ id, state: "uncertain" });

    // With time standing still, the page stays as the second half of a double click would find it.
    const session = await page.context().newCDPSession(page);
    await session.send("Animation.setPlaybackRate", { playbackRate: 0 });
    await page.goto(`${url}/consumers`);
    const button = page.getByRole("button", { name: "Acknowledge" }).first();
    expect(await button.evaluate((one) => getComputedStyle(one).pointerEvents)).toBe("none");

    for (const path of ["/consumers", "/wakes", `/wakes/${id}`]) {
      await page.goto(url + path);
      expect(await page.evaluate(() => document.documentElement.scrollWidth), path).toBe(320);
    }
  });
});
