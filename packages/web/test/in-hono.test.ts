import { getRequestListener } from "@hono/node-server";
import { expect, onTestFinished, test, vi } from "vitest";
import { newSite, seqsOf } from "./harness.js";

test("a host that serves with Hono for Node, which replaces the global Response, still polls and replies", async () => {
  const original = Response;
  vi.stubGlobal("Response", Response).stubGlobal("Request", Request);
  onTestFinished(() => void vi.unstubAllGlobals());
  getRequestListener(() => new Response());
  expect(Response).not.toBe(original);

  const { inbox, get, simulator } = await newSite({
    consumers: { agent: { wake: { handler: () => ({ reply: "Done" }), feedback: ["reply"] } } },
  });
  simulator.mention();
  await inbox.sync();
  expect(seqsOf((await get("/")).text)).toEqual([1]);
  expect(simulator.comments.at(-1)?.body).toBe("Done");
});
