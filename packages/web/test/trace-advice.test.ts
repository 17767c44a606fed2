import { expect, test } from "vitest";
import { chromiumPath, launch, visit } from "./chromium.js";
import { crash, deliver, workSite } from "./work-site.js";

/** Each verdict's words, and where its links lead. */
async function verdicts({ get, url }, target: string): Promise<string> {
  const { text } = await get(`/trace?q=${target}`, { referer: `${url}/`, "sec-fetch-site": "same-origin" });
  return (text.match(/<div class="callout.*?<\/div>.*?<\/div>/gs) ?? [])
    .join(" ")
    .replace(/<a [^>]*href="([^"]*)"[^>]*>/g, " $1 ")
    .replace(/<[^>]*>/g, "")
    .replace(/\s+/g, " ");
}

test("an uncertain wake's fix names its buttons", async () => {
  const site = await workSite({ handler: crash });
  await site.comment(1);
  const [{ id }] = await site.wakes();
  expect(await verdicts(site, "ENG-1")).toContain(
    `If the work was done, press “Acknowledge” on the wake. If not, press “Retry” on the wake. /wakes/${id}`,
  );
});

test("a request behind a running wake leads to that wake's button", async () => {
  const site = await workSite({ handler: deliver });
  await site.comment(1);
  await site.comment(1);
  const [{ id }] = await site.wakes();
  expect(await verdicts(site, "2")).toContain(`press “Acknowledge” on the wake. /wakes/${id}`);
  expect(await verdicts(site, "1")).toMatch(/Running: agent is at work.*press “Acknowledge”/);
});

test("nobody is told to acknowledge a wake whose receiver still runs", async ({ onTestFinished }) => {
  let finish: (() => void) | undefined;
  const site = await workSite({ handler: () => new Promise<void>((resolve) => (finish = resolve)) });
  onTestFinished(() => finish?.());
  site.simulator.mention();
  site.inbox.sync().catch(() => {});
  await expect.poll(() => finish).toBeDefined();
  site.simulator.advance(1);
  site.simulator.mention();
  await site.inbox.sync({ wake: false });
  expect(await verdicts(site, "2")).toMatch(/agent has not finished wake_\w+Wait for its receiver to end/);
});

test("a hold and a pause name their buttons", async () => {
  const held = await workSite({ handler() {}, maxPerIssue: 1 });
  await held.comment(1);
  await held.comment(1);
  expect(await verdicts(held, "2")).toMatch(/now, press “Release” under Consumers\..* \/consumers#paused/);

  const paused = await workSite({ exec: ["false"], concurrency: 1 });
  await paused.comment(1, 2, 3, 4, 5, 6);
  expect(await verdicts(paused, "6")).toContain("then press “Resume” under Consumers. /consumers#paused");
});

test("a poll is advised by its button, and an import by its command", async () => {
  const site = await workSite({ handler() {} });
  site.simulator.comment();
  expect(await verdicts(site, "ENG-1")).toMatch(/Press “Sync now” under Sources, or wait.* \/sources/);

  site.simulator.fail("wrong-key", { times: Infinity });
  await site.inbox.sync();
  expect(await verdicts(site, "ENG-1")).toContain("“Sync anyway” under Sources polls at once. /sources");

  site.simulator.recover();
  site.simulator.comment({ actor: { bot: "CI" } });
  await site.inbox.sync({ force: true });
  expect(await verdicts(site, "ENG-1")).toContain("linear-inbox sync linear --since");
});

test.skipIf(!chromiumPath)("a long error is folded above its fix", async ({ onTestFinished }) => {
  const site = await workSite({ handler: () => Promise.reject(new Error("at some frame ".repeat(40))) });
  await site.comment(1);
  const browser = await launch();
  onTestFinished(() => browser.close());
  // A trace is never refreshed.
  const { page } = await visit(browser, `${site.url}/trace?q=ENG-1`, {
    viewport: { width: 320, height: 800 },
  });
  const height = async () => (await page.locator(".verdict p").first().boundingBox())?.height ?? 0;
  const folded = await height();
  await page.locator(".verdict").getByText("Show all").click({ timeout: 5000 });
  expect(await height()).toBeGreaterThan(2 * folded);
});
