import { describe, test } from "vitest";
import { engines } from "../support/database.js";
import { POSTGRES_URL } from "../support/postgres.js";
import { type Site, until, withSite } from "./site.js";

/** Comments on a new issue of this team or project. */
function sayIn(site: Site, body: string, { team = "ENG", project }: { team?: string; project?: string }) {
  const { addIssue, addTeam, addProject } = site.simulator;
  const issue = addIssue({
    team: addTeam({ key: team }),
    ...(project && { project: addProject({ name: project }) }),
  });
  return site.say(body, { issue });
}

/** What a process with no config reads for a consumer. */
async function unread(site: Site, name: string): Promise<string[]> {
  const { records } = await site.look(async (inbox) =>
    (await inbox.consumer(name, { create: false })).read(),
  );
  return records.map(({ event, data }) => data.comment?.body ?? event);
}

const routes = { default: "agent", projects: { Billing: "lead" } };

describe.concurrent.each(engines)("on %s", { timeout: 180_000 }, (engine) => {
  const server = engine === "postgres" ? POSTGRES_URL : undefined;

  /** A site with its baseline taken, and the config that `sections` gives. */
  const configured = (sections: (wake: object) => object, work: (site: Site) => Promise<void>) =>
    withSite({ server, command: true }, async (site) => {
      site.configure(sections(site.wake));
      await site.poll();
      await work(site);
    });

  describe("records that wait", () => {
    test.for(["the next sync", "a reload"])("follow a new match and mark_read after %s", (how, { expect }) =>
      configured(
        (wake) => ({
          consumers: { agent: { wake: { ...wake, following: false }, match: { teams: ["ENG", "OPS"] } } },
        }),
        async (site) => {
          const said = [
            sayIn(site, "Newly wanted", { team: "WEB" }),
            sayIn(site, "No longer wanted", { team: "OPS" }),
            sayIn(site, "Always wanted", { team: "ENG" }),
          ];
          const first = site.start(how === "a reload" ? "run" : "sync");
          await (how === "a reload"
            ? until("it has polled", () => /3 /.test(first.output.stdout))
            : first.finished);
          expect(await unread(site, "agent")).toContain("No longer wanted");

          site.configure({
            consumers: { agent: { wake: site.wake, match: { teams: ["ENG", "WEB"] }, mark_read: true } },
          });
          if (how !== "a reload") await site.succeed("sync");
          await expect.poll(() => site.receiver.texts()).toEqual(["Newly wanted", "Always wanted"]);
          await expect.poll(() => said.map(({ readAt }) => readAt !== null)).toEqual([true, false, true]);
        },
      ),
    );

    test("follow new routes, and are not marked read once mark_read is off", ({ expect }) => {
      const both = (consumer: object) => ({ agent: consumer, lead: consumer });
      return configured(
        (wake) => ({ consumers: both({ wake: { ...wake, following: false }, mark_read: true }), routes }),
        async (site) => {
          const said = ["Billing", "Search"].map((project) => sayIn(site, project, { project }));
          await site.succeed("sync");
          site.configure({
            consumers: both({ wake: site.wake }),
            routes: { ...routes, projects: { Search: "lead" } },
          });
          await site.succeed("sync");
          expect([site.receiver.texts("agent"), site.receiver.texts("lead")]).toEqual([
            ["Billing"],
            ["Search"],
          ]);
          expect(said.map(({ readAt }) => readAt)).toEqual([null, null]);
        },
      );
    });
  });

  describe("removing a lead", () => {
    const withLead = (lead: (wake: object) => object, work: (site: Site) => Promise<void>, agent = {}) =>
      configured(
        (wake) => ({ consumers: { agent: { wake, ...agent }, lead: lead(wake) }, routes }),
        async (site) => {
          site.configure(
            { consumers: { agent: { wake: site.wake, ...agent } }, routes: { default: "agent" } },
            "without.yaml",
          );
          sayIn(site, "First", { project: "Billing" });
          await work(site);
        },
      );
    const remove = (site: Site) => site.run("consumers remove lead --config without.yaml");
    const paused = (wake: object) => ({ wake: { ...wake, following: false } });

    test("is refused while its wake is open, and then gives the default what waited", ({ expect }) =>
      withLead(
        (wake) => ({ wake: { ...wake, shutdown_grace: "1h" } }),
        async (site) => {
          const sync = site.start("sync");
          const { release } = await site.receiver.hold();
          sayIn(site, "Second", { project: "Billing" });
          await site.succeed("sync");
          const id = site.receiver.log[0]?.id ?? "";
          expect(await remove(site)).toMatchObject({ code: 2, stderr: expect.stringContaining(id) });

          const stopped = sync.stop();
          await until("it is shutting down", () => sync.output.stderr.includes("Waiting for the receiver"));
          release();
          await stopped;
          expect(await remove(site)).toMatchObject({ code: 0 });
          await site.succeed("sync --config without.yaml");
          expect([site.receiver.texts("lead"), site.receiver.texts("agent")]).toEqual([
            ["First"],
            ["Second"],
          ]);
        },
      ));

    test("is refused until its uncertain wake is settled", ({ expect }) =>
      withLead(
        () => ({ wake: { exec: ["false"] } }),
        async (site) => {
          const [{ id }] = JSON.parse((await site.run("sync --json")).stdout).wakes;
          expect(await remove(site)).toMatchObject({ code: 2, stderr: expect.stringContaining(id) });
          await site.look((inbox) => inbox.ackWake(id));
          expect(await remove(site)).toMatchObject({ code: 0 });
          expect(await unread(site, "agent")).toEqual([]);
        },
      ));

    test("gives the default the records that the lead never asked for", ({ expect }) =>
      withLead(paused, async (site) => {
        await site.poll({ consumers: { agent: {}, lead: {} }, routes });
        const asked = await site.run("read --json --consumer agent");
        expect(JSON.parse(asked.stdout).records).toEqual([]);
        expect(await remove(site)).toMatchObject({ code: 0 });
        await site.succeed("sync --config without.yaml");
        expect(site.receiver.log).toMatchObject([{ consumer: "agent", texts: ["First"] }]);
      }));

    test("is refused while the default's match refuses its records", ({ expect }) =>
      withLead(
        paused,
        async (site) => {
          await site.succeed("sync");
          expect(await remove(site)).toMatchObject({ code: 2, stderr: expect.stringContaining("match") });
          expect(await unread(site, "lead")).toEqual(["First"]);
        },
        { match: { events: ["assigned"] } },
      ));
  });

  test("the loop guard's notice goes only to the consumer that it is about", ({ expect }) =>
    configured(
      (wake) => ({
        consumers: {
          agent: { wake: { ...wake, max_per_issue: 1, max_records: 1 } },
          other: { wake },
          reader: {},
        },
      }),
      async (site) => {
        site.say("First");
        site.say("Second");
        await site.succeed("sync");
        await site.succeed("sync");
        await site.look((inbox) => inbox.consumer("late", { from: "earliest" }));
        expect(site.receiver.texts("agent")).toEqual(["First", "notice"]);
        expect(site.receiver.texts("other")).toEqual(["First", "Second"]);
        for (const name of ["reader", "inbox", "late"])
          expect(await unread(site, name)).toEqual(["First", "Second"]);
      },
    ));

  test("a process with another config, or none, keeps to a consumer's match, route and mark_read", ({
    expect,
  }) =>
    configured(
      (wake) => ({
        consumers: { agent: { wake }, lead: { match: { teams: ["ENG"] }, mark_read: true } },
        routes,
      }),
      async (site) => {
        const said = [
          sayIn(site, "Refused", { team: "OPS", project: "Billing" }),
          sayIn(site, "For the default", { project: "Search" }),
          sayIn(site, "For the lead", { project: "Billing" }),
        ];
        await site.succeed("consumers");
        site.configure({}, "other.yaml");
        await site.succeed("sync --config other.yaml");
        expect(await unread(site, "lead")).toEqual(["For the lead"]);
        expect(await unread(site, "agent")).toEqual(["For the default"]);

        await site.succeed("read --ack --consumer lead --config other.yaml");
        await site.succeed("sync");
        expect(site.receiver.texts()).toEqual(["For the default"]);
        expect(said.map(({ readAt }) => readAt !== null)).toEqual([false, false, true]);
      },
    ));
});
