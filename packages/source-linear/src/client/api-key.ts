import { InboxError } from "@linear-inbox/core";
import { type Credential, hashOf, KEY_FIX, KnownSecrets, tokenOf } from "./credential.js";
import { inTime } from "./in-time.js";
import { readKeyFile } from "./key-file.js";
import { readPasted } from "./pasted-secret.js";
import { RequestError } from "./request-error.js";

/** `refused` is true when Linear has just refused what the function gave last. */
export type ApiKey = string | ((state: { refused: boolean }) => string | Promise<string>);
type KeyOption = { apiKey: ApiKey } | { apiKeyFile: string };

/** What a refused key may be instead. Only Linear can tell that it is no key, so each is tried first. */
const MISTAKES: [form: RegExp, cause: string, fix?: string][] = [
  [/^lin_wh_/, "It is a webhook's signing secret"],
  [
    /^[0-9a-f]{32}$/i,
    "It looks like an OAuth app's client secret or client id",
    "Give the two as `oauth`, in place of the API key.",
  ],
  [/^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/i, "It is an id, not a key"],
  [/^[.~]?\//, "It looks like a path", "Give a path as `api_key_file`."],
  [/.lin_api_/, "It has other text before lin_api_, or was pasted twice", "Give the key alone."],
  [/^(?!lin_(api|oauth)_)/, "It does not begin with lin_api_, so it was sent as an OAuth token"],
];

/** For a key file that is a pipe with no writer. */
const ID_TIMEOUT_MS = 5000;

async function readRaw(option: KeyOption, refused: boolean, signal: AbortSignal): Promise<unknown> {
  if ("apiKeyFile" in option) return readKeyFile(option.apiKeyFile, signal);
  const { apiKey } = option;
  try {
    return typeof apiKey === "string" ? apiKey : await apiKey({ refused });
  } catch (error) {
    if (error instanceof InboxError) throw error;
    // An OAuth library's error can quote a token, and this one is stored.
    throw new InboxError("auth", "The apiKey function threw", {
      fix: "Log the error inside the function, or throw an InboxError to have its message shown.",
    });
  }
}

/** A personal key or an OAuth token that the user supplies. */
export function keyCredential(option: KeyOption): Credential {
  const known = new KnownSecrets();
  const fixed = "apiKey" in option && typeof option.apiKey === "string" ? option.apiKey : undefined;
  if (fixed) {
    const pasted = readPasted(fixed);
    known.add("value" in pasted ? pasted.value : fixed);
  }

  async function read(refused: boolean, signal: AbortSignal): Promise<string> {
    const raw = await readRaw(option, refused, signal);
    const pasted = readPasted(typeof raw === "string" ? raw : "");
    if ("problem" in pasted)
      throw new InboxError("auth", `The API key ${pasted.problem}`, { fix: pasted.fix ?? KEY_FIX });
    known.add(pasted.value);
    return pasted.value.startsWith("lin_api_") ? pasted.value : `Bearer ${pasted.value}`;
  }

  return {
    canChange: fixed === undefined,
    authorize: (context) =>
      inTime("The source of the API key", context, (signal) => read(context.refused !== undefined, signal)),
    explain(refusal, authorization) {
      const mistake = MISTAKES.find(([form]) => form.test(tokenOf(authorization)));
      if (!mistake || refusal.permanent) return refusal;
      const [, cause, fix = KEY_FIX] = mistake;
      return new RequestError("auth", "refused", `${refusal.message.replace(/\.$/, "")}. ${cause}`, { fix });
    },
    // All unusable keys share one id. The poll says what is wrong, and mending it changes the id.
    id: async () => hashOf(await read(false, AbortSignal.timeout(ID_TIMEOUT_MS)).catch(() => "")),
    isIn: (text) => known.areIn(text),
  };
}
