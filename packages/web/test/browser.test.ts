import type { Browser, Page } from "playwright-core";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { draft } from "../../../test/support/feed.js";
import { chromiumPath, launch, seqsOn, visit } from "./chromium.js";
import { FAILING, newSite, TOKEN } from "./harness.js";

const numbered = (count: number): string[] => Array.from({ length: count }, (_, at) => `Remark ${at + 1}`);
const focusedCard = (page: Page) => page.evaluate(() => document.activeElement?.closest(".card")?.id);

if (!chromiumPath) {
  const missing = "no Chromium was found on PATH or in CHROMIUM_PATH";
  if (process.env.REQUIRE_BROWSER === "1") throw new Error(`REQUIRE_BROWSER is set, but ${missing}`);
  process.stderr.write(`The page's browser tests are skipped: ${missing}.\n`);
}

describe.skipIf(!chromiumPath)("in Chromium", () => {
  let browser: Browser;
  beforeAll(async () => {
    browser = await launch();
  });
  afterAll(() => browser?.close());

  test("new records appear by themselves, and leave focus, scroll and open texts alone", async () => {
    const { url, receive, close } = await newSite();
    await receive("line\n".repeat(15), ...numbered(49));
    const { page, troubles } = await visit(browser, url);
    const last = page.locator("#record-1");
    await last.getByText("Show more").click();
    await last.locator(".open").focus();
    const box = await last.boundingBox();

    await receive("Fresh", "Fresher");
    await page.getByText("Fresher").waitFor();
    expect((await seqsOn(page)).slice(0, 3)).toEqual([52, 51, 50]);
    expect(await focusedCard(page)).toBe("record-1");
    const after = await last.boundingBox();
    expect(Math.abs(after.y - box.y)).toBeLessThan(1);
    expect(await last.getByText("Show less").isVisible()).toBe(true);
    expect(troubles).toEqual([]);

    await close();
    await expect.poll(() => page.getByRole("status").textContent()).toBe("Reconnecting");
  });

  test("filters and search apply as they are set, and stay in the URL", async () => {
    const { url, simulator, inbox, other } = await newSite();
    const issue = simulator.addIssue({ team: simulator.addTeam({ key: "OPS" }) });
    simulator.assign({ issue });
    simulator.advance(1);
    simulator.comment({ body: "Only in Safari" });
    await inbox.sync();
    other.add("plain");
    await inbox.sync();
    await (await inbox.consumer()).ack(1);
    const { page, troubles } = await visit(browser, url);
    const shows = (seqs: number[]) => expect.poll(() => seqsOn(page)).toEqual(seqs);

    for (const [name, value, seq] of [
      ["Source", "feed", 3],
      ["Team", "OPS", 1],
      ["Event", "assigned", 1],
    ]) {
      await page.getByRole("combobox", { name }).selectOption(value);
      await shows([seq]);
      await page.getByRole("combobox", { name }).selectOption("");
      await shows([3, 2, 1]);
    }
    await page.getByRole("checkbox").check();
    await shows([3, 2]);
    await page.getByRole("searchbox").fill("safari");
    await shows([2]);
    expect(page.url()).toBe(`${url}/?q=safari&unread=1`);
    expect(await page.locator("input[name=q]:focus").count()).toBe(1);
    expect(troubles).toEqual([]);
  });

  test("without script, it signs in, pages and searches", async () => {
    const { url, receive } = await newSite({ token: TOKEN });
    await receive(...numbered(52));
    const { page } = await visit(browser, `${url}/?team=ENG`, { javaScriptEnabled: false });
    await page.getByLabel("Token").fill(TOKEN);
    await page.keyboard.press("Enter");
    await page.getByRole("link", { name: "Older" }).click();
    await page.waitForURL(`${url}/?team=ENG&before=3`);
    expect(await page.locator(".text").allInnerTexts()).toEqual(["Remark 2", "Remark 1"]);
    await page.getByRole("searchbox").fill("remark 52");
    await page.getByRole("button", { name: "Apply" }).click();
    await page.waitForURL(/q=remark/);
    expect(await page.locator(".text").allInnerTexts()).toContain("Remark 52");
  });

  test("HTML, javascript: links and remote images stay inert, even with no policy", async () => {
    const { url, simulator, inbox } = await newSite();
    const remote = new URL("/pixel.png", simulator.url).href;
    const markup = `"><img src=x onerror=alert(1)><script>alert(2)</script>`;
    const body = [
      markup,
      "[a](javascript:alert(3)) [b](JaVa&#83;cript:alert(4)) <javascript:alert(5)> [c](data:text/html,x) [d](/sync)",
      `![secret](${remote}) [fine](https://example.com/)`,
    ].join("\n\n");
    simulator.comment({
      body,
      issue: simulator.addIssue({ title: markup }),
      actor: simulator.addUser({ name: markup }),
    });
    await inbox.sync();

    const { page, troubles } = await visit(browser, url, { bypassCSP: true });
    for (const path of ["/", "/trace?q=1"]) {
      await page.goto(url + path);
      expect(await page.locator(".text").innerText()).toContain(markup);
      expect(await page.locator("main :is(img, script)").count()).toBe(0);
      expect(
        await page.locator(".text a").evaluateAll((links) => links.map(({ href, rel }) => [href, rel])),
      ).toEqual([
        [remote, "noopener noreferrer"],
        ["https://example.com/", "noopener noreferrer"],
      ]);
    }
    expect(troubles).toEqual([]);
  });

  test("the keyboard skips to the content, moves between cards, searches and opens a trace", async () => {
    const { url, receive } = await newSite();
    await receive("one", "two", "three");
    const { page } = await visit(browser, url);
    const press = async (...keys: string[]) => {
      for (const key of keys) await page.keyboard.press(key);
    };
    await press("Tab");
    expect(await page.locator(":focus").innerText()).toBe("Skip to content");
    await press("Enter", "Tab");
    expect(await page.locator(":focus").getAttribute("name")).toBe("q");
    await press("Escape", "j", "j", "j", "k");
    expect(await focusedCard(page)).toBe("record-2");
    expect(await page.locator("#record-2").evaluate((card) => getComputedStyle(card).outlineStyle)).toBe(
      "solid",
    );
    await press("Enter");
    await page.getByText("stored as #2").waitFor();
    await page.waitForLoadState();
    await press("/", "j");
    expect(await page.getByRole("searchbox").inputValue()).toBe("j");
  });

  test("uncertain wakes are acknowledged and retried", async () => {
    const { url, receive, inbox } = await newSite({ consumers: FAILING });
    await receive("one");
    await receive("two");
    const [second, first] = await inbox.wakes();
    const { page, troubles } = await visit(browser, `${url}/consumers`);
    await page.locator(`#wake-${first.id}`).getByRole("button", { name: "Acknowledge" }).click();
    await page.getByText(new RegExp(`Acknowledged .*${first.id}`)).waitFor();
    // Until the script has run, a button looks ready and is about to be locked.
    await page.waitForLoadState();
    await page.getByRole("button", { name: "Retry" }).click();
    await page.getByText(new RegExp(`${second.id}.* will be offered again`)).waitFor();
    await inbox.sync();
    expect(await inbox.wakes()).toMatchObject([
      { id: second.id, attempt: 2 },
      { id: first.id, state: "consumed" },
    ]);
    expect(troubles).toEqual([]);
  });

  test("at phone width nothing is wider than the screen", async () => {
    const { url, receive, other } = await newSite({ consumers: FAILING });
    const long = "W".repeat(300);
    other.add(draft("wide", { summary: long, content: long, actor: { id: "1", name: long, kind: "user" } }));
    await receive(`${long}\n\n\`\`\`\n${long}\n\`\`\`\n\n${"|column".repeat(20)}\n${"|-".repeat(20)}`);
    const { page, troubles } = await visit(browser, url, { viewport: { width: 320, height: 640 } });
    for (const path of ["/", "/sources", "/consumers", "/trace?q=ENG-1", "/trace?q=wide"]) {
      await page.goto(url + path);
      const wider = await page
        .locator("html, .card")
        .evaluateAll((boxes) =>
          boxes.filter((box) => box.scrollWidth > box.clientWidth).map(({ tagName }) => tagName),
        );
      expect(wider, path).toEqual([]);
    }
    expect(troubles).toEqual([]);
  });
});
