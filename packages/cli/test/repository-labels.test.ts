import { expect, test } from "vitest";
import { newSandbox } from "../../../test/support/command.js";
import { newSimulator } from "../../../test/support/simulator.js";

test.for([
  [{ labels: ["web"] }, [{ name: "web" }]],
  [{ teams: ["ENG"] }, undefined],
])("an entry with %j has labels fetched only if it goes by them", async ([lists, labels]) => {
  const [simulator, { run, write }] = [await newSimulator(), newSandbox()];
  write("config.yaml", {
    sync: { linear: { enabled: true, api_key: simulator.apiKey, api_url: simulator.url } },
    consumers: {
      coder: { wake: { agent: "claude", following: false, repository: { url: "app", ...lists } } },
    },
  });
  await run("sync");
  simulator.assign({ issue: simulator.addIssue({ labels: ["web"] }) });
  await run("sync");
  const { records } = (await run("read --json")).json;
  expect(records[0].scope.labels?.map(({ name }) => ({ name }))).toEqual(labels);
});
