import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { inspect } from "node:util";
import { describe, expect, test } from "vitest";
import { tempFolder } from "../../../test/support/temp-folder.js";
import { Harness, simulate } from "./harness.js";

const [HEAD, TAIL] = ["lin_api_Zq8hidden", "7Kp2mW"];
const KEY = HEAD + TAIL;

function fromFile(content: string | Buffer, apiKey = KEY): Harness {
  const apiKeyFile = join(tempFolder(), "key");
  writeFileSync(apiKeyFile, content);
  return new Harness(simulate({ apiKey }), { apiKeyFile });
}

test.each([
  `"${KEY}"`,
  `'${KEY}'\n`,
  `“${KEY}”`,
  `\`${KEY}\``,
  `" ${KEY} " \r\n`,
  `Bearer ${KEY}`,
  `Authorization: bearer ${KEY}`,
  `LINEAR_API_KEY=${KEY}`,
  `LINEAR_API_KEY = '${KEY}'`,
  `export LINEAR_API_KEY="${KEY}"; # the agent's`,
  `\uFEFF${KEY}\r\n\r\n`,
  `\u00A0${HEAD}\u200B${TAIL}\u200E`,
  `# The agent's key\n\n${KEY}\n`,
  `PORT=80\r\nLINEAR_API_KEY=${KEY}\r\nOTHER_KEY=abc\r\n`,
  `PEM="-----BEGIN A-----\nabc\n\ndef==\n-----END A-----"\nEMPTY=\nexport LINEAR_API_KEY=${KEY} # it's ours\n`,
  `LINEAR_API_KEY='${KEY}'\r\nJSON='{\r\n  "a": 1\r\n}'\r\nNOTE="one\\ntwo"`,
  `NOTE="was\nOLD_KEY=lin_api_old\n"\nLINEAR_API_KEY=${KEY}`,
])("%j works in a file and as a value", async (given) => {
  const asValue = new Harness(simulate({ apiKey: KEY }), { apiKey: given });
  for (const inbox of [fromFile(given), asValue]) expect((await inbox.poll()).batches).toHaveLength(1);
});

test.each([
  ["UTF-16", Buffer.from(`\uFEFF${KEY}\r\n`, "utf16le")],
  ["big-endian UTF-16", Buffer.from(`\uFEFF${KEY}\r\n`, "utf16le").swap16()],
  ["UTF-16 with no mark", Buffer.from(`${KEY}\r\n`, "utf16le")],
])("a file in %s works", async (_, bytes) => {
  expect((await fromFile(bytes).poll()).batches).toHaveLength(1);
});

test.each(["a2V5Token==", "secret.b-c_d/e+f=", "abc=def"])(
  "the token %s is sent whole, and is a secret",
  async (token) => {
    const inbox = fromFile(`TOKEN="${token}"`, token);
    await inbox.poll();
    expect(inbox.source.holdsSecret?.(`it is ${token}`)).toBe(true);
  },
);

test.each(
  [
    ["\r\n", "is empty"],
    ["LINEAR_API_KEY=", "is empty"],
    ['LINEAR_API_KEY=""', "is empty"],
    ["Bearer ", "is empty"],
    [`${HEAD}\n${TAIL}`, "has 2 lines"],
    [`LINEAR_API_KEY=${HEAD}\n${TAIL}`, "has 2 lines"],
    [`A_KEY=${KEY}\nB_KEY=${KEY}2`, "has 2 lines"],
    [`${HEAD} ${TAIL}`, "a space at position 18"],
    [`"${KEY}`, "a stray quote at position 1"],
    [`${KEY}é`, "U+00E9"],
    ["lin_api_…", "placeholder"],
    ["lin_api_xxxxxxxx", "placeholder"],
    [`${HEAD}****`, "shortened"],
    ["<your API key>", "placeholder"],
    ["YOUR_API_KEY", "placeholder"],
    ["undefined", "placeholder"],
    ["${LINEAR_API_KEY}", "nothing filled in"],
    ["op://vault/linear/key", "nothing filled in"],
    ["0123456789abcdef0123456789abcdef", "client secret"],
    ["lin_wh_hidden", "webhook's signing secret"],
    ["3f2b8c1e-0000-4000-8000-000000000000", "an id"],
    ["./linear.key", "a path"],
    [KEY + KEY, "pasted twice"],
    [KEY.slice(3), "does not begin with lin_api_"],
    ["k".repeat(16_385), "more than 16384"],
  ].map(([given = "", cause = ""]) => ({ given, cause })),
)("$given names its cause: $cause", async ({ given, cause }) => {
  const { error } = await fromFile(given).attempt();
  expect(error).toMatchObject({
    code: "auth",
    message: expect.stringContaining(cause),
    fix: expect.any(String),
  });
  expect(inspect(error, { depth: null })).not.toMatch(/hidden|0123456789/);
});

test("a key given as the file's path is named as that, and not shown", async () => {
  const { error } = await new Harness(simulate(), { apiKeyFile: join(tempFolder(), KEY) }).attempt();
  expect(error?.fix).toContain("looks like a key");
  expect(inspect(error)).not.toContain(KEY);
});

describe("after a refusal, a function", () => {
  test.each([
    ["gives a key that works", "good", undefined, 2],
    ["gives another that does not", "worse", "auth", 2],
    ["gives the same, which is not sent again", "bad", "auth", 1],
  ])("is called once more, and %s", async (_, second, code, requests) => {
    const sim = simulate({ apiKey: "good" });
    const calls: unknown[] = [];
    const inbox = new Harness(sim, {
      apiKey(state) {
        calls.push(state);
        return state.refused ? second : "bad";
      },
    });
    expect((await inbox.attempt()).error?.code).toBe(code);
    expect(calls).toEqual([{ refused: false }, { refused: true }]);
    expect(sim.requests).toHaveLength(requests);
  });
});
