import { isDeepStrictEqual } from "node:util";
import { expect, test } from "vitest";
import { newInstallation } from "./harness.js";

test("with a SIGKILL between each write and its receipt, each takes effect once", async () => {
  const feedback = ["seen", "start", "reply", "failure"];
  // The context's answer would report quota left, and the reply would be tried before its turn below.
  const wake = { exec: ["echo", "Done."], per: "issue", feedback, context: false };
  const { simulator, start, run } = await newInstallation({}, { consumers: { coder: { wake } } });
  await run("sync");
  simulator.assign();
  // The wake is settled first, so that the kills fall on writes alone.
  simulator.fail("quota-spent", { only: "mutation", times: Number.POSITIVE_INFINITY });
  expect((await run("sync --json")).json.wakes).toMatchObject([{ state: "consumed" }]);
  simulator.recover();

  const effects = () => [
    simulator.reactions.length,
    simulator.stateChanges.length,
    simulator.comments.length,
  ];
  for (const after of [
    [0, 0, 1],
    // These two share a request.
    [1, 1, 1],
  ]) {
    const victim = start("sync");
    // Linear has carried out the request, and answers only when the process is dead.
    const off = simulator.onRequest(async () => {
      if (isDeepStrictEqual(effects(), after)) await victim.stop("SIGKILL");
    });
    expect([(await victim.finished).signal, effects()]).toEqual(["SIGKILL", after]);
    off();
  }
  await run("sync");
  expect(effects()).toEqual([1, 1, 1]);
  expect((await run("status --json")).json.consumers).toMatchObject([
    { name: "coder", failedWrites: [] },
    {},
  ]);
});
