// Each fault ends in an audit, which throws if a notification was lost or repeated.
import { describe, test } from "vitest";
import { engines } from "../support/database.js";
import { POSTGRES_URL } from "../support/postgres.js";
import { canDropRights, canLimitFiles, damaged, fullDisk, locked, readOnly } from "./disk.js";
import { killAtRandom } from "./kills.js";
import { freezeInPoll, freezeInWake, race } from "./rivals.js";

const servers = engines.map((engine) => ({
  engine,
  server: engine === "postgres" ? POSTGRES_URL : undefined,
}));

// Those that wait out a lease come first, so that the others run meanwhile.
describe.concurrent("nothing is lost or repeated", { timeout: 180_000 }, () => {
  test.for(servers)("by a daemon frozen in a poll past its lease, on $engine", async (site, { expect }) => {
    expect(await freezeInPoll({ ...site, records: 12 })).toMatchObject({ records: 24 });
  });

  test.for(servers)("by a daemon frozen in a wake past its timeout, on $engine", async (site, { expect }) => {
    expect(await freezeInWake({ ...site, records: 12 })).toMatchObject({ records: 24 });
  });

  test("with a locked file", async ({ expect }) => {
    expect(await locked({ records: 12 })).toMatchObject({ records: 24, uncertain: 0 });
  });

  test.for(servers)("through SIGKILLs during work, on $engine", async (site, { expect }) => {
    const { hit } = await killAtRandom({ ...site, kills: 6, seed: 1 });
    expect(hit.run + hit.wake).toBeGreaterThan(0);
  });

  test.for(servers)(
    "by eight processes racing from an empty database, on $engine",
    async (site, { expect }) => {
      expect(await race({ ...site, records: 40 })).toMatchObject({ records: 40 });
    },
  );

  test.runIf(canLimitFiles)("with a full disk", async ({ expect }) => {
    expect(await fullDisk({ steps: 3 })).toMatchObject({ records: 120, uncertain: 0 });
  });

  test.runIf(canDropRights)("with a read-only file or folder", async ({ expect }) => {
    expect(await readOnly({ records: 12 })).toMatchObject({ records: 24, uncertain: 0 });
  });

  test("with a damaged file and a backup", async ({ expect }) => {
    expect(await damaged({ records: 12 })).toMatchObject({ records: 24, uncertain: 0 });
  });
});
