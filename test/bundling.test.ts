import { mkdirSync, realpathSync, renameSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { newSandbox } from "./support/command.js";
import { codeBlocks } from "./support/pages.js";
import { newSimulator } from "./support/simulator.js";
import { tempFolder } from "./support/temp-folder.js";
import { root, userProject } from "./support/user-project.js";

const HOST = `
import { linear, openInbox } from "linear-inbox";
import { webHandler } from "linear-inbox/web";
const [apiUrl, apiKey] = process.argv.slice(2);
const inbox = await openInbox({ database: "inbox.db", sources: [linear({ apiKey, apiUrl })] });
const { runs } = await inbox.sync({ since: "1h" });
const page = await webHandler(inbox, { token: false })(new Request("http://localhost/"));
console.log(runs[0].stored, page.status);
await inbox.close();
`;

test("the manual's bundle runs with only better-sqlite3 beside it", async () => {
  const [sandbox, linear, away] = [newSandbox(), await newSimulator(), tempFolder()];
  userProject(sandbox.folder);
  sandbox.write("host.js", HOST);
  sandbox.env.PATH = [join(root, "node_modules/.bin"), dirname(process.execPath), "/usr/bin:/bin"].join(":");
  const { text } = codeBlocks("docs/deploying.md").find((block) => block.text.startsWith("esbuild"));
  const built = await sandbox.spawn("/bin/sh", ["-ec", text]).finished;
  expect(built.code, built.stderr).toBe(0);

  renameSync(join(sandbox.folder, "out/host.mjs"), join(away, "host.mjs"));
  mkdirSync(join(away, "node_modules"));
  symlinkSync(
    realpathSync(join(root, "node_modules/better-sqlite3")),
    join(away, "node_modules/better-sqlite3"),
  );
  linear.assign();
  linear.advance(1000);
  const args = [join(away, "host.mjs"), linear.url, linear.apiKey];
  const { stdout, stderr } = await sandbox.spawn(process.execPath, args).finished;
  expect(stderr + stdout).toBe("1 200\n");
});
