import { existsSync } from "node:fs";
import { availableParallelism } from "node:os";
import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";

const pathOf = (path) => fileURLToPath(new URL(path, import.meta.url));

const schema = pathOf("../shared/linear/schema.graphql");
if (existsSync(schema)) process.env.LINEAR_SCHEMA ??= schema;

// A project's set-up runs only when one of its tests does, so a unit test never waits for a build.
const project = (name, include, ...setups) => ({
  extends: true,
  test: { name, include: [include], globalSetup: setups.map((setup) => `test/setup/${setup}.js`) },
});

export default defineConfig({
  resolve: {
    alias: [{ find: /^@linear-inbox\/([\w-]+)$/, replacement: pathOf("./packages/$1/src/index.ts") }],
  },
  test: {
    projects: [
      project("packages", "packages/!(cli)/test/**/*.test.ts"),
      project("command", "packages/cli/test/**/*.test.ts", "bundle-command"),
      project("published", "test/{,!(simulation)/**/}*.test.ts", "bundle-command", "compile-library"),
      project("histories", "test/simulation/*.test.ts"),
    ],
    testTimeout: 60_000,
    hookTimeout: 60_000,
    expect: { poll: { timeout: 20_000, interval: 20 } },
    // Tests often wait for a process or a server, so one more worker keeps the cores busy.
    maxWorkers: availableParallelism() + 1,
  },
});
