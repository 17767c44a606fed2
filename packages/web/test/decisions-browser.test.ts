import type { Browser, Locator } from "playwright-core";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { chromiumPath, launch, visit } from "./chromium.js";
import { crash, deliver, workSite } from "./work-site.js";

/** By key, once the button has settled, and again if the page moved it at the last moment. */
async function press(within: Locator, name: string): Promise<void> {
  const page = within.page();
  const outcome = page.locator(".outcomes .callout").first();
  const refusal = page.locator(".refusal");
  do {
    await refusal.waitFor({ state: "detached" });
    await page.keyboard.press("Shift");
    await within.locator("button[aria-disabled=false]", { hasText: name }).press("Enter");
    await outcome.or(refusal).first().waitFor();
  } while (!(await outcome.isVisible()));
}

describe.skipIf(!chromiumPath)("in Chromium", () => {
  let browser: Browser;
  beforeAll(async () => {
    browser = await launch();
  });
  afterAll(() => browser?.close());

  test("Stop ends what a wake's page has shown and no more, and all is named by its issues", async () => {
    const { url, comment, wakes, inbox } = await workSite({ handler: deliver, per: "consumer" });
    await comment(1, 2);
    const [{ id }] = await wakes();
    const { page, troubles } = await visit(browser, `${url}/wakes/${id}`);
    expect(await page.locator("h1").innerText()).toBe("Wake on ENG-1, ENG-2");
    expect(await page.locator("#wake .badge.info").allInnerTexts()).toEqual(["Running", "Running"]);
    await comment(1, 3);
    await page.locator('#stop-ends [data-seq="3"]').waitFor();
    expect(await page.locator("#stop-ends .card").count()).toBe(1);

    const { page: work } = await visit(browser, `${url}/consumers`);
    expect(await work.locator("#running li").innerText()).toMatch(/ENG-1, ENG-2.*ends 1 other record/s);
    expect(await work.locator("#queued li").innerText()).toContain("ENG-1, ENG-3");
    expect(await work.locator("#consumer-agent").innerText()).toMatch(
      /Running.*on ENG-1, ENG-2, which.*press “Acknowledge”/s,
    );
    await work.goto(`${url}/wakes?state=running`);
    expect(await work.locator("#receipts li").innerText()).toMatch(/^Running\s+ENG-1, ENG-2/);

    // From here on the page is refreshed with what it has shown already, so it misses the next comment.
    const shown = await (await page.request.get(page.url())).text();
    await new Promise((refreshed) =>
      page.route(`**/${id}`, (route) =>
        route.fulfill({ contentType: "text/html", body: shown }).then(refreshed),
      ),
    );
    await comment(2);
    await press(page.locator("#summary"), "Stop");
    expect(await page.locator(".outcomes").innerText()).toContain(
      `Stopped ${id} on ENG-1, ENG-2, and withdrew 1 waiting record.`,
    );
    await inbox.ackWake(id);
    expect((await inbox.sync()).wakes).toMatchObject([{ seqs: [4, 5] }]);
    expect(troubles.filter((trouble) => !trouble.includes("ERR_FAILED"))).toEqual([]);
  });

  test("a decided wake leaves the list and keeps its attempt, and the keyboard goes on from the next", async () => {
    const exec = ["sh", "-c", "seq -s ' ' 200 >&2; exit 3"];
    const { url, comment, wakes, inbox } = await workSite({ exec, pauseAfter: 0, concurrency: 1 });
    await comment(1, 2, 3, 4);
    const [first, second, third] = await wakes();
    const attempts = () =>
      Promise.all([second, third].map(async ({ id }) => (await inbox.describeWake(id)).attempts));
    const before = await attempts();
    const { page, troubles } = await visit(browser, `${url}/consumers`);
    const row = page.locator(`#wake-${first.id}`);
    const height = async () => (await row.locator(".error-text").boundingBox()).height;
    const folded = await height();
    await row.getByText("Show all").click();
    expect(await height()).toBeGreaterThan(folded);

    await press(row, "Retry");
    await page.locator(`#wake-${second.id}:focus`).waitFor();
    expect(await page.locator(".outcomes").innerText()).toContain(`${first.id} on ENG-1 will be offered`);
    expect(await page.locator("#undecided li strong").allInnerTexts()).toEqual(["ENG-2", "ENG-3", "ENG-4"]);
    expect(await page.locator("#sections .pill.warn").getAttribute("title")).toBe("3 to look at");

    for (const [{ id }, button] of [
      [second, "Acknowledge"],
      [third, "Stop"],
    ] as const) {
      await page.goto(`${url}/wakes/${id}`);
      expect(await page.locator("#summary").innerText()).toContain("press “Retry”");
      await press(page.locator("#summary"), button);
      expect(await page.locator("#summary:focus").innerText()).toMatch(/settled by hand/i);
      expect(await page.locator("#attempts").innerText()).toMatch(/Uncertain.*exit 3/s);
    }
    expect(await attempts()).toEqual(before);
    expect(troubles).toEqual([]);
  });

  test("a hold says when it ends", async () => {
    const { url, comment, wakes } = await workSite({ handler: crash, maxPerIssue: 2 });
    for (let turn = 0; turn < 3; turn++) await comment(1);
    const [{ offeredAt }] = await wakes();
    const { page } = await visit(browser, `${url}/consumers`);
    const end = page.locator("#paused span", { hasText: "the hold ends in" }).locator("time");
    expect(Date.parse(await end.getAttribute("datetime")) - Date.parse(offeredAt)).toBe(3_600_000);
  });
});
