// The inboxes here were made by the release that wrote schema 1. See ../fixtures/freeze-busy.js.
import { readFileSync } from "node:fs";
import { type Inbox, linear, openInbox } from "@linear-inbox/host";
import { startSimulator } from "@linear-inbox/simulator";
import { describe, expect, test } from "vitest";
import { busyOptions, busyViewOf, STORY_MS, stillClock, tellBusy } from "../fixtures/busy-story.js";
import { simulatorOptions } from "../fixtures/story.js";
import { engines } from "../support/database.js";
import { POSTGRES_URL, schemaOf } from "../support/postgres.js";
import { type Site, withSite } from "./site.js";

const fixture = (name: string): string =>
  readFileSync(new URL(`../fixtures/${name}`, import.meta.url), "utf8");

describe.each(engines)("a busy inbox of schema 1, on %s", (engine) => {
  const server = engine === "postgres" ? POSTGRES_URL : undefined;
  const before = JSON.parse(fixture(`busy-v1.${engine}.json`));

  async function thaw(site: Site) {
    const { database, probe } = site;
    if (server) await probe.execute(`create schema ${schemaOf(database)}`);
    await probe.execute(fixture(`busy-v1.${engine}.sql`));
    const clock = stillClock(server && probe.execute);
    await clock.set(STORY_MS);
    const simulator = await startSimulator(simulatorOptions);
    const story = await tellBusy(simulator);
    let woken: Record<string, string[][]> = {};
    const handler = ({ consumer, records }) => {
      woken[consumer] = [
        ...(woken[consumer] ?? []),
        records.map(({ event, data }) => data.comment?.body ?? event),
      ];
    };
    const config = busyOptions(linear({ apiKey: simulator.apiKey, apiUrl: simulator.url }), handler);
    async function open<T>(options: object, work: (inbox: Inbox) => Promise<T>): Promise<T> {
      const inbox = await openInbox({ database, clock, shutdownGrace: 0, ...options });
      return work(inbox).finally(() => inbox.close());
    }
    /** The wakes that one sync makes, by consumer. */
    async function sync(inbox: Inbox) {
      woken = {};
      expect((await inbox.sync()).runs).toMatchObject([{ outcome: "ok" }]);
      return woken;
    }
    return { ...story, site, simulator, clock, config, open, sync };
  }

  const withThawed = (work: (thawed: Awaited<ReturnType<typeof thaw>>) => Promise<void>) =>
    withSite({ server }, async (site) => {
      const thawed = await thaw(site);
      await work(thawed).finally(() => thawed.simulator.close());
    });

  describe.each(["with its config", "with no config"])("opened first %s", (how) => {
    const bare = how === "with no config";

    test("reads as it did", () =>
      withThawed(async ({ open, config }) => {
        // A later version may add fields.
        if (bare) expect(await open({}, busyViewOf)).toMatchObject(before.bare);
        expect(await open(config, busyViewOf)).toMatchObject(
          bare ? before.configuredAfterBare : before.configured,
        );
      }));

    test("goes on, with nothing lost and nothing offered again", () =>
      withThawed(async ({ open, config, sync, say, clock, simulator }) => {
        if (bare) await open({}, busyViewOf);
        await open(config, async (inbox) => {
          expect(await sync(inbox)).toEqual({
            consumed: [["Unscanned"]],
            unavailable: [["Offered", "Unscanned"]],
            uncertain: [["Unscanned"]],
            retrying: [["Offered"], ["Unscanned"]],
            paused: [["Superseded", "Superseded unscanned", "Unscanned"]],
            dead: [["Unscanned"]],
            lead: [["Routed", "Unscanned"]],
            default: [["Rerouted", "Unscanned"]],
          });
          const marked = simulator.notifications.filter(({ readAt }) => readAt !== null);
          expect(marked.map(({ comment }) => comment?.body)).toEqual([
            ...["Mark due", "Superseded", "Superseded unscanned"].flatMap((twins) => [twins, twins]),
            "Unscanned",
            "Unscanned",
          ]);

          const idOf = async (consumer: string) => (await inbox.wakes({ consumer }))[0]?.id ?? "";
          await inbox.ackWake(await idOf("accepted"));
          expect(await inbox.releaseIssue("HELD-1")).toEqual({ released: 2 });
          expect(await sync(inbox)).toEqual({ accepted: [["Unscanned"]], held: [["Held", "Unscanned"]] });

          // This issue had used up its wakes, and had nothing held.
          say("spent", "One too many");
          expect(await sync(inbox)).toEqual({ held: [["notice"]] });

          await clock.set(STORY_MS + 10_000);
          expect(await sync(inbox)).toEqual({ live: [["Unscanned"]] });
          const next = await (await inbox.consumer("session")).waitForWake({ timeout: "5s" });
          expect(next?.records).toMatchObject([{ data: { comment: { body: "Unscanned" } } }]);

          const uncertain = await inbox.wakes({ state: "uncertain" });
          expect(uncertain.map(({ consumer }) => consumer)).toEqual(["session", "live", "dead", "uncertain"]);
          for (const { id } of uncertain.slice(1)) await inbox.retryWake(id);
          expect(await sync(inbox)).toEqual({
            live: [["Offered"]],
            dead: [["Offered"]],
            uncertain: [["Offered"]],
          });
          expect(await sync(inbox)).toEqual({});
        });
      }));
  });

  test("hands a removed lead's records to the default, though no config here has named that lead", () =>
    withThawed(async ({ site, open, config, sync }) => {
      // The default has looked at everything, and the lead has not.
      await site.probe.execute(
        "update cursors set seq = (select max(seq) from records), unread = 0 where consumer = 'default'",
      );
      const { lead: _, ...consumers } = config.consumers;
      const routes = { ...config.routes, projects: { Search: "away" } };
      await open({ ...config, consumers, routes }, async (inbox) => {
        await inbox.removeConsumer("lead");
        expect((await sync(inbox)).default?.flat()).toEqual(["Routed", "Rerouted", "Unscanned", "Unscanned"]);
      });
    }));

  test("is left whole by a migration that fails at its last step", () =>
    withThawed(async ({ site, open, config }) => {
      const { execute, rows } = site.probe;
      async function contents() {
        const objects = await rows(
          server
            ? "select relname as name, relkind = 'r' as stores from pg_class where relnamespace = current_schema()::regnamespace order by 1"
            : "select name, type = 'table' as stores from sqlite_master order by 1",
        );
        return Promise.all(
          objects.map(async ({ name, stores }) => [name, stores && (await rows(`select * from ${name}`))]),
        );
      }
      await execute(
        server
          ? "alter table meta add constraint obstacle check (version = 1)"
          : "create trigger obstacle before update of version on meta begin select raise(abort, 'obstacle'); end",
      );
      const whole = await contents();
      await expect(open(config, busyViewOf)).rejects.toThrow(/obstacle/);
      expect(await contents()).toEqual(whole);

      await execute(server ? "alter table meta drop constraint obstacle" : "drop trigger obstacle");
      expect(await open(config, busyViewOf)).toMatchObject(before.configured);
    }));

  test("is upgraded by six processes at once", () =>
    withThawed(async ({ site, open, config }) => {
      site.configure({});
      const ends = await Promise.all(Array.from({ length: 6 }, () => site.run("history --json")));
      expect(ends.map(({ code, stderr }) => ({ code, stderr }))).toEqual(
        Array(6).fill({ code: 0, stderr: "" }),
      );
      expect(await site.probe.rows("select 1 from meta where version > 1")).toHaveLength(1);
      expect(await open(config, busyViewOf)).toMatchObject(before.configured);
    }));
});
