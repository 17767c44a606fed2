import { webHandler } from "@linear-inbox/web";
import { describe, expect, test } from "vitest";
import { engines, newDatabase } from "../../../test/support/database.js";
import { feed } from "../../../test/support/feed.js";
import { newInbox } from "../../../test/support/inbox.js";
import { newSite } from "./harness.js";
import { crash, deliver, workSite } from "./work-site.js";

const upTo = (count: number): number[] => Array.from({ length: count }, (_, at) => at + 1);
const words = (html: string): string =>
  html
    .replace(/<[^>]+>/g, " ")
    .replace(/\s+/g, " ")
    .replaceAll(" ,", ",")
    .trim();

/** The text of each row whose id starts so. */
function rowsOf(page: string, prefix: string): string[] {
  return [...page.matchAll(new RegExp(`<li id="${prefix}-.*?</li>`, "gs"))].map(([row]) => words(row));
}

/** The fields of each form that posts this action. */
function formsOf(page: string, action: string): Record<string, string>[] {
  return [...page.matchAll(new RegExp(`action="/wakes/${action}">(.*?)</form>`, "g"))].map(([, inputs]) =>
    Object.fromEntries([...inputs.matchAll(/name="(\w+)" value="(.*?)"/g)].map(([, ...field]) => field)),
  );
}

function hrefOf(page: string, id: string): string | undefined {
  return new RegExp(`id="${id}"[^>]* href="(.*?)"`).exec(page)?.[1].replaceAll("&amp;", "&");
}

describe.each(engines)("on %s", (engine) => {
  test("each lane is shown as running or queued, with what it waits behind", async () => {
    const { comment, get, inbox, wakes } = await workSite({ handler: deliver, concurrency: 2 }, engine);
    await comment(...upTo(14));
    await comment(2);
    const { text } = await get("/consumers");
    expect(words(text)).toContain("Running 2 Queued 13 Paused 0 To decide 0");
    expect(words(text)).toContain("agent Running");
    expect(rowsOf(text, "running")).toEqual([
      expect.stringMatching(/^Running ENG-1 agent turn 1 started .* Acknowledge Stop$/),
      expect.stringMatching(/^Running ENG-2 /),
    ]);
    const queued = rowsOf(text, "queued");
    expect(queued).toHaveLength(13);
    expect(queued[0]).toMatch(/^Queued ENG-2 agent arrived .* waits behind its turn 1$/);
    expect(queued[12]).toMatch(/^Queued ENG-14 .* waits for a free place, behind ENG-1, ENG-2$/);

    // It has waited since its own record came, and not since that of the turn before it.
    const [{ queued: lanes }] = await inbox.consumers();
    expect(Date.parse(lanes.first[0].since)).toBeGreaterThanOrEqual(Date.parse((await wakes())[1].offeredAt));
  });

  test("a button does nothing once its wake has changed, and Retry all takes only what was shown", async () => {
    const { comment, get, act, inbox, wakes } = await workSite({ handler: crash }, engine);
    await comment(1, 2, 3);
    const { text } = await get("/consumers");
    const [[ack], [retry], [all]] = ["ack", "retry", "retry-all"].map((action) => formsOf(text, action));

    const twice = await Promise.all([act("/wakes/retry", retry), act("/wakes/retry", retry)]);
    expect(twice.filter((page) => page.includes("has changed since it was shown"))).toHaveLength(1);
    expect(await act("/wakes/ack", ack)).toContain(
      "it is now uncertain in attempt 1, and will be offered again",
    );
    await comment(4);
    for (const [path, form] of [
      ["/wakes/ack", ack],
      ["/wakes/retry", retry],
      ["/wakes/stop", retry],
    ] as const)
      expect(await act(path, form)).toContain("it is now uncertain in attempt 2");
    expect(await act("/wakes/ack", { ...ack, seen: "anything" })).toContain("Reload the page");

    expect(await act("/wakes/retry-all", all)).toMatch(
      new RegExp(`2 wakes will be offered again.*Did not retry ${ack.id} on ENG-1\\.`, "s"),
    );
    expect((await wakes()).map(({ state, retrying }) => [state, retrying])).toEqual(
      [false, true, true, false].map((retrying) => ["uncertain", retrying]),
    );
    await expect(inbox.retryAllWakes({ only: ack.id })).rejects.toMatchObject({ code: "usage" });
  });

  test("Stop withdraws what waited when the page was drawn, and nothing newer", async () => {
    const { comment, get, act, inbox } = await workSite({ handler: deliver }, engine);
    await comment(1);
    await comment(1);
    const [stop] = formsOf((await get("/consumers")).text, "stop");
    await comment(1);
    const page = await act("/wakes/stop", stop);
    expect(page).toContain(`Stopped ${stop.id} on ENG-1, and withdrew 1 waiting record.`);
    expect(rowsOf(page, "queued")).toEqual([expect.stringContaining("waits behind a stopped wake")]);
    await act("/wakes/ack", formsOf(page, "ack")[0]);
    expect((await inbox.sync()).wakes).toMatchObject([{ seqs: [3] }]);
  });

  test("Release ends the hold that was shown, and no later one", async () => {
    const { comment, get, act, inbox } = await workSite({ handler() {}, maxPerIssue: 1 }, engine);
    await comment(1);
    await comment(1, 1);
    const { text } = await get("/consumers");
    expect(rowsOf(text, "held")).toEqual([expect.stringMatching(/^Held ENG-1 agent 2 records .* Release$/)]);
    expect(words(text)).toContain("Consumers 1 to look at");
    const trace = await get("/trace?q=ENG-1", { "sec-fetch-site": "same-origin" });
    expect(trace.text).toContain('href="/consumers#paused"');
    expect((await get("/")).text.match(/Records are held/g)).toHaveLength(1);
    const [release] = formsOf(text, "release");
    const after = await act("/wakes/release", release);
    expect([after.includes("Released 2 records of ENG-1."), rowsOf(after, "held")]).toEqual([true, []]);
    await inbox.sync();
    await comment(1);
    const later = await act("/wakes/release", release);
    expect([later.includes("Nothing was released"), rowsOf(later, "held").length]).toEqual([true, 1]);
  });

  test("receipts are filtered and paged both ways, and the counts leave none out", async () => {
    const handler = ({ lane }) => (lane.issue === "ENG-2" ? undefined : crash());
    const { comment, get } = await workSite({ handler, concurrency: 60 }, engine);
    await comment(...upTo(53));
    const issuesAt = async (path: string) =>
      rowsOf((await get(path)).text, "receipt").map((row) => row.split(" ")[1]);

    const work = (await get("/consumers")).text;
    expect(words(work)).toMatch(/To decide 52 .*Retry these 50 .*the oldest 50 of 52\./);
    expect(rowsOf(work, "wake")[0]).toMatch(/^Uncertain ENG-1 /);

    const first = (await get("/wakes?state=Uncertain&consumer=agent")).text;
    expect(words(first)).toMatch(/All 53 .*Consumed 1 .*Uncertain 52 /);
    expect([rowsOf(first, "receipt").length, hrefOf(first, "newer")]).toEqual([50, undefined]);
    expect(await issuesAt(hrefOf(first, "older"))).toEqual(["ENG-3", "ENG-1"]);
    const last = (await get(hrefOf(first, "older"))).text;
    expect(hrefOf(last, "older")).toBeUndefined();
    expect(await issuesAt(hrefOf(last, "newer"))).toEqual(
      upTo(53)
        .slice(3)
        .reverse()
        .map((n) => `ENG-${n}`),
    );

    expect(await issuesAt("/wakes?issue=+eng-1+")).toEqual(["ENG-1"]);
    expect(await issuesAt("/wakes?state=consumed&before=x")).toEqual(["ENG-2"]);
    for (const query of ["consumer=inbox", "consumer=no%20such", "issue=%00%22><b>"]) {
      const { text } = await get(`/wakes?${query}`);
      expect([text.includes("No receipts match"), text.includes("<b>")]).toEqual([true, false]);
    }
  });

  test("a wake whose time is up counts as uncertain everywhere, before that is written", async () => {
    const consumers = {
      late: { wake: { handler: deliver, timeout: "300ms" } },
      prompt: { wake: { handler: deliver, per: "issue" as const } },
    };
    const { simulator, inbox, get } = await newSite({ engine, consumers });
    for (const title of ["a", "b"]) simulator.assign({ issue: simulator.addIssue({ title }) });
    await inbox.sync();
    await expect
      .poll(() => inbox.wakes({ state: "uncertain", limit: 1 }))
      .toMatchObject([{ consumer: "late" }]);
    expect(await inbox.wakes({ state: "delivered" })).toMatchObject([
      { consumer: "prompt" },
      { consumer: "prompt" },
    ]);
    expect(await inbox.wakes({ issue: "ENG-2", consumer: "late" })).toHaveLength(1);
    expect(words((await get("/wakes")).text)).toMatch(/All 3 .*Running 2 .*Uncertain 1 /);
  });

  test("a wake's page has its records, each attempt's plain output, and what was written", async () => {
    const script = `printf '50%%\\r\\033[32mtry %s\\033[0m <b>\\r\\n' $LINEAR_INBOX_ATTEMPT; [ $LINEAR_INBOX_ATTEMPT = 2 ] || { echo broke >&2; exit 1; }`;
    const wake = { exec: ["sh", "-c", script], feedback: ["seen", "reply"], when: "always" } as const;
    const { receive, get, act, inbox } = await newSite({
      engine,
      consumers: { agent: { wake, markRead: true } },
    });
    await receive("Please **fix** it");
    const [{ id }] = await inbox.wakes();
    const before = (await get(`/wakes/${id}`)).text;
    expect(before).toContain("press “Retry”");
    expect(await act("/wakes/retry", formsOf(before, "retry")[0])).toContain("It will be offered again.");
    await inbox.sync();

    const { text } = await get(`/wakes/${id}`);
    expect(text).toContain("Please <strong>fix</strong> it");
    expect(rowsOf(text, "attempt")).toEqual([
      expect.stringMatching(/^Consumed Attempt 2 .* Standard output try 2 &lt;b&gt;$/),
      expect.stringMatching(
        /^Uncertain Attempt 1 .* exit 1: broke Standard output try 1 &lt;b&gt; Standard error broke$/,
      ),
    ]);
    expect(rowsOf(text, "write")).toEqual([
      expect.stringMatching(/^Sent Reaction for #1 /),
      expect.stringMatching(/^Sent Reply for #1 .* Text try 2 &lt;b&gt;$/),
      expect.stringMatching(/^Sent Read mark for #1 /),
    ]);
    expect(await inbox.describeWake(id)).not.toHaveProperty("unsentReply");
    expect(await get("/wakes/wake_0")).toMatchObject({
      status: 404,
      text: expect.stringContaining("no wake"),
    });
  });
});

test("Stop on an uncertain wake's page gives up that wake alone, and Acknowledge keeps the error", async () => {
  const { comment, get, act, wakes } = await workSite({ handler: crash });
  await comment(1);
  await comment(1);
  const [first, { id }] = await wakes();
  expect(await act("/wakes/stop", formsOf((await get(`/wakes/${id}`)).text, "stop")[0])).toContain(
    "It was stopped",
  );
  expect(await wakes()).toMatchObject([{ state: "uncertain" }, { state: "stopped" }]);
  const page = await act("/wakes/ack", { id: first.id, back: "wake" });
  expect(rowsOf(page, "attempt")).toEqual([expect.stringMatching(/^Uncertain .* the agent crashed$/)]);
});

test.each(engines)(
  "a wake is settled by hand only if its own consumer did not say so, on %s",
  async (engine) => {
    const { comment, inbox, wakes } = await workSite({ handler: crash }, engine);
    await comment(1, 2, 3);
    const [first, second, third] = await wakes();
    await inbox.ackWake(first.id, { consumer: "agent" });
    await inbox.ackWake(second.id);
    await inbox.stopWake(third.id);
    const details = await Promise.all([first, second, third].map(({ id }) => inbox.describeWake(id)));
    expect(details.map(({ settledByHand, attempts }) => [settledByHand, attempts[0].state])).toEqual([
      [undefined, "consumed"],
      [true, "uncertain"],
      [true, "uncertain"],
    ]);
    expect(details[2].attempts).toMatchObject([{ endedAt: third.settledAt, error: "the agent crashed" }]);
  },
);

test("a wake that will be resumed needs no decision", async () => {
  const stop = new AbortController();
  const handler = (_, { signal }) =>
    new Promise<void>((_, reject) => {
      signal.addEventListener("abort", () => reject(signal.reason));
      stop.abort();
    });
  const { simulator, inbox, get } = await workSite({ handler, onUncertain: "resume" });
  simulator.assign({ issue: simulator.addIssue() });
  await inbox.sync({ signal: stop.signal }).catch(() => {});
  const page = words((await get("/consumers")).text);
  expect(page).toMatch(/To decide 0 .*will be resumed/);
  expect(page).not.toMatch(/Needs a decision|to look at/);
});

test("a retry of purged records points to the button that is left", async () => {
  const { comment, inbox, act, wakes } = await workSite({ handler: crash });
  await comment(1);
  const [{ id }] = await wakes();
  await inbox.purge();
  expect(words(await act("/wakes/retry", { id }))).toContain("were purged Press “Acknowledge” instead.");
});

test("Resume ends the pause that was shown, and retries nothing", async () => {
  const { comment, get, act, wakes } = await workSite({ exec: ["false"], pauseAfter: 1, concurrency: 1 });
  await comment(1, 2, 3, 4);
  const { text } = await get("/consumers");
  expect(rowsOf(text, "queued")).toEqual(Array(2).fill(expect.stringContaining("waits during the pause")));
  const [resume] = formsOf(text, "resume");
  expect(rowsOf(await act("/wakes/resume", resume), "paused")).toEqual([]);
  await comment();
  expect(await wakes()).toMatchObject([
    ...Array(2).fill({ attempt: 1, retrying: false }),
    { issue: "ENG-3" },
    { issue: "ENG-4" },
  ]);
  const later = await act("/wakes/resume", resume);
  expect([later.includes("Nothing was resumed"), rowsOf(later, "paused").length]).toEqual([true, 1]);
});

test("an error is shown to its end without terminal codes, and a huge one loses its middle", async () => {
  const lengths = [300, 50_000];
  const handler = () =>
    Promise.reject(new Error(`\x1b[31mIt began\x1b[0m \`${"word ".repeat(lengths.shift())}and ended`));
  const { comment, get } = await workSite({ handler, concurrency: 1 });
  await comment(1, 2);
  expect(rowsOf((await get("/consumers")).text, "wake")).toEqual([
    expect.stringMatching(/ It began `(word ){300}and ended /),
    expect.stringMatching(/ It began `(word ){150,200}\[…\] (word ){150,200}and ended /),
  ]);
});

test("a retry says what it waits for, and how to end that wait", async () => {
  for (const [pauseAfter, advice] of [
    [1, "when the pause of agent ends"],
    [0, "Keep linear-inbox run going"],
  ] as const) {
    const { comment, get, act } = await workSite({ exec: ["false"], pauseAfter });
    await comment(...(pauseAfter ? [1, 2] : [1]));
    const [retry] = formsOf((await get("/consumers")).text, "retry");
    expect(words(await act("/wakes/retry", retry))).toContain(advice);
  }
});

test("a receiver that cannot start is marked on every view, with a time that the browser can make local", async () => {
  const { comment, get } = await workSite({ exec: ["no-such-program"] });
  await comment(1);
  expect(words((await get("/")).text)).toContain("Consumers 1 to look at");
  expect((await get("/consumers")).text).toMatch(/unavailable since <time datetime="[^"]+" data-local>/);
});

test("a consumer whose following is off is told so once, in one paragraph", async () => {
  const { comment, get } = await workSite({ handler: deliver, following: false });
  await comment(1);
  const { text } = await get("/consumers");
  expect(text.match(/wake\.following/g)).toHaveLength(1);
  expect(text).toContain("<p>Set consumers.");
});

test("a lane whose process sends no heartbeat is not shown as running", async () => {
  const database = await newDatabase("sqlite");
  const source = feed();
  source.add("a");
  let finish: (value?: undefined) => void;
  const wake = () => new Promise((resolve) => (finish = resolve));
  const inbox = await newInbox(database, { sources: [source], consumers: { agent: { wake } } });
  const syncing = inbox.sync();
  const page = webHandler(await newInbox(database, { sources: [] }));
  const rows = async () =>
    rowsOf(await (await page(new Request("http://localhost/consumers"))).text(), "running");
  await expect.poll(rows).toEqual([expect.stringMatching(/^Running /)]);

  await database.jump(60_000);
  expect(await rows()).toEqual([
    expect.stringMatching(/^No heartbeat .*its process is frozen or out of reach/),
  ]);
  await database.advance(5000);
  await expect.poll(rows).toEqual([expect.stringMatching(/^Running /)]);
  finish();
  await syncing;
});
