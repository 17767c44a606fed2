import { type Finding, type Quota, type SourceContext, toFault } from "@linear-inbox/core";
import * as z from "zod";
import { type Client, createClient, failedFor } from "./client/index.js";
import { oneLine, readScopeOf, type ScopedSubject, scopedSubjectsOf, typeWarnings } from "./mapping/index.js";
import { AppCredential } from "./oauth/app-credential.js";
import type { Settings } from "./options.js";
import { linearTime, readAnswer } from "./polling/queries.js";

const KEY_OWNER = "query KeyOwner { viewer { id name email app supportsAgentSessions } }";
const ownerSchema = z.object({
  viewer: z.object({
    name: z.string(),
    email: z.string(),
    app: z.boolean(),
    supportsAgentSessions: z.boolean(),
  }),
});
const LOW_QUOTA_SHARE = 0.1;

function quotaFindings({ requests, complexity }: Quota): Finding[] {
  const windows = Object.entries({ requests, points: complexity }).flatMap(([unit, window]) =>
    window ? { unit, ...window } : [],
  );
  if (windows.length === 0) return [];
  const left = windows.map(({ unit, remaining, limit }) => `${remaining} of ${limit} ${unit}`);
  const message = `Linear quota left this hour: ${left.join(", ")}`;
  const isLow = windows.some(({ remaining, limit }) => remaining < limit * LOW_QUOTA_SHARE);
  const fix = "Poll less often, or use another account: all of a user's keys share one quota.";
  return [isLow ? { level: "warn", message, fix } : { level: "ok", message }];
}

const AGENT_SESSIONS: Finding = {
  level: "warn",
  message:
    "The app has agent sessions on. Nothing here answers them, so Linear shows the app as unresponsive",
  fix: "Untick \"Agent session events\" on the app's webhook in Linear's settings.",
};

async function tryScope(client: Client, subject: ScopedSubject): Promise<Finding> {
  const scope = readScopeOf(subject);
  const need = `The ${subject}s in types need the scope ${scope}`;
  try {
    await client.request(`query ScopeCheck { ${subject}s(first: 1) { nodes { id } } }`);
    return { level: "ok", message: `${need}, which the app has` };
  } catch (error) {
    if (!failedFor(error, "refused") || error.code !== "auth") throw error;
    const fix = `Get a token with ${scope}, or take the ${subject}s out of types.`;
    return { level: "error", message: `${need}, which the app's token lacks`, fix };
  }
}

async function tryKey(settings: Settings, context: SourceContext): Promise<Finding[]> {
  let quota: Quota = {};
  const onQuota = (reported: Quota): void => {
    quota = reported;
    context.onQuota(reported);
  };
  const client = createClient(settings, { ...context, onQuota });
  const answer = await client.request(KEY_OWNER);
  // A proxy that strips the date would fail every poll.
  linearTime(answer);
  const { viewer } = readAnswer(ownerSchema, answer);
  const name = oneLine(viewer.name);
  const { credential, types } = settings;
  const ofApp = viewer.supportsAgentSessions ? [AGENT_SESSIONS] : [];
  for (const subject of viewer.app ? scopedSubjectsOf(types) : [])
    ofApp.push(await tryScope(client, subject));
  if (credential instanceof AppCredential) {
    const app: Finding = { level: "ok", message: `Linear app signs in as ${name}` };
    return [app, ...credential.findings(), ...ofApp, ...quotaFindings(quota)];
  }
  return [
    { level: "ok", message: `Linear key belongs to ${name} <${oneLine(viewer.email)}>` },
    {
      level: "ok",
      message: `What ${name} does in Linear never arrives here; if that is you, use a service account's key`,
    },
    ...ofApp,
    ...quotaFindings(quota),
  ];
}

/** A name proves nothing, so an allow list is only held against ids and addresses. */
function nameFindings({ rules }: Settings): Finding[] {
  return (rules.allowActors ?? [])
    .filter((entry) => !/[@*?:[{]|^[0-9a-f]{8}-|^system$/i.test(entry))
    .map((entry) => ({
      level: "warn",
      message: `"${oneLine(entry)}" in allow_actors is a name, and so can never match`,
      fix: "Give the actor's e-mail address or id.",
    }));
}

/** The lines of `doctor`. It reads no notification. */
export async function check(settings: Settings, context: SourceContext): Promise<Finding[]> {
  const { name, typeNames, schedule } = settings;
  const label = name === "linear" ? "Linear source" : `Linear source ${name}`;
  const findings = await tryKey(settings, context).catch((error: unknown): Finding[] => {
    context.signal.throwIfAborted();
    const { code, message, fix = "Try again in a few minutes." } = toFault(error, "api");
    return [{ level: code === "rate-limited" ? "warn" : "error", message, fix }];
  });
  return [
    { level: "ok", message: `${label}: types ${typeNames.join(", ")}; schedule ${schedule}` },
    ...findings,
    ...nameFindings(settings),
    ...typeWarnings(settings.types).map((warning): Finding => ({ level: "warn", ...warning })),
  ];
}
