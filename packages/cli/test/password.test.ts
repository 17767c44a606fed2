import { once } from "node:events";
import { readdirSync } from "node:fs";
import { createServer } from "node:net";
import { afterAll, describe, expect, test } from "vitest";
import { newSandbox } from "../../../test/support/command.js";
import { newSchema, onServer, POSTGRES_URL, schemaOf } from "../../../test/support/postgres.js";
import { newSimulator } from "../../../test/support/simulator.js";
import { defaultSettings, redact } from "../../config/src/index.js";
import { openInbox } from "../../host/src/index.js";

// A URL that is misread reaches this listener and nothing else.
const listener = createServer((socket) => socket.destroy()).listen(0, "127.0.0.1");
await once(listener, "listening");
afterAll(() => void listener.close());
const PORT = String(listener.address().port);
const SECRET = "hunter2";

test.each([
  "postgres://127.0.0.1:PORT/hunter2@127.0.0.1:PORT/db",
  "postgres://127.0.0.1:PORT#hunter2@127.0.0.1:PORT/db",
  "postgres://127.0.0.1:PORT?a=hunter2@127.0.0.1:PORT/db",
  "postgres://me:x@127.0.0.1:PORT/hunter2@127.0.0.1:PORT/db",
  "postgres://me:hunter2@127.0.0.1:PORTx/db",
  "postgres://me:hunter2@127.0.0.1:PORT/db?schema=Not-Plain",
  "postgres://me:hunter2@/db?schema=Not-Plain&host=127.0.0.1&port=PORT",
  "postgres://me:x/hunter2@/db?host=127.0.0.1&port=PORT",
  "mysql://me:hunter2@127.0.0.1:PORT/db",
  "postgres:/me:hunter2@127.0.0.1:PORT/db",
  "postgres//me:hunter2@127.0.0.1:PORT/db",
  "'postgres://me:hunter2@127.0.0.1:PORT/db'",
  "jdbc:postgresql://127.0.0.1:PORT/db?password=hunter2",
  "host=127.0.0.1 port=PORT password=hunter2",
])("the malformed %s is refused unseen, and names no file", async (written) => {
  const database = written.replaceAll("PORT", PORT);
  const { folder, write } = newSandbox();
  const error = await openInbox({ config: write("config.yaml", { database }) }).catch((error) => error);
  expect(error).toMatchObject({ code: "config", fix: expect.any(String) });
  expect(`${error.stack} ${error.fix}`.replaceAll(folder, "")).not.toContain(SECRET);
  expect(readdirSync(folder)).toEqual(["config.yaml"]);
});

test.each(["copy --to x.db --too=URL", "backup URL", "URL"])(
  "`%s` does not show the URL's password",
  async (words) => {
    const { run, folder } = newSandbox();
    const { code, stdout, stderr } = await run(
      `--json ${words.replace("URL", `postgres://me:${SECRET}@127.0.0.1:${PORT}/db`)}`,
    );
    expect(code).toBe(2);
    expect(stdout + stderr).not.toContain(SECRET);
    expect(String(readdirSync(folder, { recursive: true }))).not.toContain(SECRET);
  },
);

test.each([
  ["postgres://me:p%40ss-word@db.invalid/db", "p@ss-word p%40ss-word"],
  ["postgres://me@db.invalid/db?password=p%40ss-word&sslmode=disable", "p@ss-word p%40ss-word"],
  ["postgresql://me:p%40ss-word@/db?host=/nowhere&user=me@example.com", "p@ss-word p%40ss-word"],
  ["socket://me:p%40ss-word@/nowhere?db=db", "p@ss-word p%40ss-word"],
  ["socket:/nowhere?db=db&password=two+words", "two words two+words"],
])("a receiver's output loses the password of %s, escaped or not", (database, said) => {
  expect(redact({ ...defaultSettings(), database }, `failed: ${said}`)).toBe("failed: [secret] [secret]");
});

describe.runIf(POSTGRES_URL && new URL(POSTGRES_URL).password)(
  "on Postgres (needs TEST_DATABASE_URL)",
  () => {
    test("the password is in no output and no stored byte, though a receiver prints it", async () => {
      const [simulator, database] = [await newSimulator(), newSchema()];
      const { run, configure, env } = newSandbox();
      env.DATABASE_URL = database;
      const consumers = { agent: { wake: { exec: ["sh", "-c", 'echo "$DATABASE_URL" >&2; exit 1'] } } };
      configure(simulator, {}, { database: "${DATABASE_URL}", consumers });
      simulator.comment();
      const ends = [await run("sync --since 1d --verbose")];
      for (const words of ["status --json", "doctor", "wakes", "mcp-config json", "backup x.db"])
        ends.push(await run(words));
      const printed = ends.map(({ stdout, stderr }) => stdout + stderr).join("");
      const stored = await onServer("select schema_to_xml($1, true, false, '')::text as xml", [
        schemaOf(database),
      ]);
      for (const text of [printed, stored.rows[0].xml]) {
        expect(text).toMatch(/exit 1: postgres\S*:\[secret\]@/);
        expect(text).not.toContain(`:${new URL(database).password}@`);
      }
    });

    test("a wrong password is refused unseen, with a fix", async () => {
      const url = new URL(newSchema());
      url.password = `wrong-${SECRET}`;
      const { run } = newSandbox();
      const { code, json, stdout, stderr } = await run(["copy", "--json", "--to", url.href]);
      expect(code).toBe(1);
      expect(json.error).toMatchObject({ code: "storage", message: expect.stringContaining("password") });
      expect(stdout + stderr).not.toContain(url.password);
    });
  },
);
