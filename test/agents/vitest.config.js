// For `npm run check:agents`, which puts the real clients on the PATH and takes the network away.
import { defineConfig } from "vitest/config";
import base from "../../vitest.config.js";

export default defineConfig({
  resolve: base.resolve,
  test: {
    include: ["test/agents/*.check.ts"],
    globalSetup: ["test/setup/bundle-command.js"],
    reporters: ["verbose"],
    testTimeout: 180_000,
    expect: { poll: { timeout: 90_000, interval: 50 } },
    maxWorkers: 2,
  },
});
