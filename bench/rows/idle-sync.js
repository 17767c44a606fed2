import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { COMMAND, runProcess, script } from "../harness/children.js";
import { bodyOf, startLinear } from "../harness/linear.js";
import { interleave, pluck, ratio, series } from "../harness/measure.js";

export const title = "an idle sync, whole process";

const configFor = ({ apiKey, apiUrl }) => `database: ./inbox.db
sync:
  linear:
    enabled: true
    api_key: ${apiKey}
    api_url: ${apiUrl}
`;

export async function measure({ quick, scope }) {
  const { account, call } = await startLinear(scope);
  const config = scope.file("config.yaml");
  writeFileSync(config, configFor(account));
  const sync = () => runProcess([COMMAND, "sync", "--config", config, "--json"]);
  await sync();
  await sync();
  const poll = bodyOf((await call("takeRequests")).at(-1));

  const trial = (run, check) => async () => {
    const result = await run();
    check(result.output);
    assert.equal((await call("takeRequests")).length, 1);
    return result;
  };
  const runs = await interleave(
    { rounds: quick ? 3 : 21, warmUp: 1 },
    {
      sync: trial(sync, ({ runs: [run] }) => assert.deepEqual([run.outcome, run.fetched], ["ok", 0])),
      fetch: trial(
        () => runProcess([script("one-fetch.js"), account.apiUrl, account.apiKey, poll]),
        ({ data }) => assert.deepEqual(data.notifications.nodes, []),
      ),
    },
  );
  const both = (what, unit, field) => [
    series(`linear-inbox sync, ${what}`, unit, pluck(runs.sync, field)),
    series(`one fetch, ${what}`, unit, pluck(runs.fetch, field)),
  ];
  const [times, memory] = [both("time", "ms", "ms"), both("peak memory", "MiB", "peakMiB")];
  return {
    method: `The built command with a config file and an existing database, from spawn to exit, beside a Node
      script that sends the same one request to the simulator. A fresh process each time.`,
    series: [...times, ...memory],
    figures: [
      ratio("sync / fetch, time", ...times, { atMost: 2 }),
      ratio("sync / fetch, peak memory", ...memory, { atMost: 1.5 }),
    ],
  };
}
