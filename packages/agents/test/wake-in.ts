import { dirname } from "node:path";
import { type Agent, wakeAgent } from "@linear-inbox/agents";

/** One wake of an agent, in the lane whose folder is `dir`. */
export function wakeIn(
  dir: string,
  agent: Partial<Agent>,
  { turn = 1, signal = new AbortController().signal } = {},
) {
  const sandbox = { read: [], write: [], hosts: [] };
  const defaults = {
    name: "claude",
    args: [],
    workdir: dirname(dir),
    sandbox,
    inherited: {},
    env: {},
    privatePaths: [],
  };
  const lane = { key: "lane", turn, session: "session", dir };
  const payload = {
    id: "wake_1",
    consumer: "coder",
    attempt: 1,
    lane,
    records: [],
    prompt: "The whole brief",
  };
  const redact = (text: string) => text.replaceAll("hunter2", "[secret]");
  return wakeAgent({ ...defaults, ...agent }, payload, { signal, leftMs: 60_000, postsReply: true, redact });
}
