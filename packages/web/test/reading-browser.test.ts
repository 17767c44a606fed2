import { listen } from "@linear-inbox/host";
import type { Browser } from "playwright-core";
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { numbered } from "../../queue/test/harness.js";
import { chromiumPath, launch, seqsOn, visit } from "./chromium.js";
import { FAILING, newSite, TOKEN } from "./harness.js";

describe.skipIf(!chromiumPath)("reading and syncing in Chromium", { timeout: 120_000 }, () => {
  let browser: Browser;
  beforeAll(async () => {
    browser = await launch();
  }, 60_000);
  afterAll(() => browser?.close());

  test("a double click on Sync now tells what was stored, until the source fails", async () => {
    const { url, simulator, inbox, post } = await newSite();
    const { page } = await visit(browser, `${url}/sources`);
    const panel = page.locator("#source-linear");
    simulator.advance(1);
    simulator.comment({ body: "one" });
    // Time stands still, so the second click comes soon enough after the first.
    vi.setSystemTime(Date.now());
    onTestFinished(() => void vi.useRealTimers());
    // The browser drops the first click's answer.
    await page.route("**/sync", async (route) => {
      await post("/sync", { source: "linear" });
      await route.continue();
    });
    await panel.getByRole("button", { name: "Sync now" }).click();
    expect.soft(await page.locator(".outcomes").innerText()).toContain("1 fetched, 1 stored");
    vi.useRealTimers();

    await simulator.close();
    await inbox.sync();
    await panel.getByRole("button", { name: "Sync anyway" }).waitFor();
    expect.soft(await page.getByText("Synced linear").count()).toBe(0);
    expect.soft(await panel.locator(".fix").innerText()).toContain("“Sync anyway”");
  });

  test("a search finds what a card shows, and a quote and the filters read whole", async () => {
    const { url, simulator, inbox, receive } = await newSite({ consumers: FAILING });
    await receive("It is **very** slow", "https://linear.app/acme/profiles/dana look", "I can’t");
    simulator.advance(1);
    const body = `# Plan\n\n- [ ] ask\n\n> **${"so ".repeat(80)}long**`;
    const { comment: parent } = simulator.comment({ body });
    simulator.advance(1);
    simulator.comment({ body: "Agreed", parent });
    await inbox.sync();
    const { page } = await visit(browser, url, { viewport: { width: 320, height: 640 } });
    expect
      .soft(await page.locator(".parent").allTextContents())
      .toEqual([expect.stringMatching(/^[\w ]+: Plan ask so [so ]+…$/)]);
    const cutOff = await page.locator("select").evaluateAll((selects) =>
      selects.flatMap((select) => {
        const width = select.offsetWidth;
        Object.assign(select.style, { flex: "none", maxWidth: "none" });
        const needed = select.offsetWidth;
        select.removeAttribute("style");
        return width < needed ? [select.name] : [];
      }),
    );
    expect.soft(cutOff).toEqual([]);
    for (const [q, seq] of Object.entries({ '"is very slow"': 1, "@dana": 2, "can't": 3, '"very sl': 1 })) {
      await page.getByRole("searchbox").fill(q);
      await expect.poll(() => seqsOn(page), { message: q }).toEqual([seq]);
    }
  });

  test("the last Newer step repeats no card after arrivals", async () => {
    const { url, other, inbox } = await newSite();
    other.add(...numbered(63));
    await inbox.sync();
    // Where Older led when there were 60.
    const { page } = await visit(browser, `${url}/?before=11`);
    const spans = [];
    for (const name of ["Newer", "Newer", "Older"]) {
      await Promise.all([page.waitForEvent("load"), page.getByRole("link", { name }).click()]);
      const seqs = await seqsOn(page);
      spans.push(`${seqs[0]}-${seqs.at(-1)}`);
    }
    expect(spans).toEqual(["60-11", "63-61", "60-11"]);
  });

  test("a link from another site keeps the session, and can neither ask Linear nor act", async () => {
    const { url, simulator, receive } = await newSite({ token: TOKEN });
    await receive("one");
    const paths = ["/trace?q=OPS-7", "/wakes?issue=OPS-8", "/?q=OPS-9"];
    const links = paths.map((path) => `<a rel="noreferrer" href="${url}${path}">${path}</a>`);
    const html = `${links.join(" ")}<form method="post" action="${url}/sync"><button>Go</button></form>`;
    const answer = async () => new Response(html, { headers: { "content-type": "text/html" } });
    const chat = await listen(answer, "127.0.0.1", 0);
    onTestFinished(chat.close);
    const { page } = await visit(browser, url);
    const openChat = () => page.goto(chat.url.replace("127.0.0.1", "localhost"));
    await page.getByLabel("Token").fill(TOKEN);
    await page.keyboard.press("Enter");
    await page.locator(".card").waitFor();
    const requests = simulator.requests.length;

    await openChat();
    await page.getByRole("button").click();
    await page.getByText("Actions must come from the page itself").waitFor();
    for (const path of paths) {
      await openChat();
      await page.getByText(path).click();
      expect(await page.locator("h1").innerText()).not.toBe("Sign in");
      // The page's own refresh of that address comes from no other site.
      if (await page.locator("[data-live]").count())
        await page.waitForResponse((response) => response.request().resourceType() === "fetch");
      expect(simulator.requests.length, path).toBe(requests);
    }
    await page.getByRole("searchbox").press("Enter");
    await expect.poll(() => simulator.requests.length).toBe(requests + 1);
  });
});
