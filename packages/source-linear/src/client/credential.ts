import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import { text as readText } from "node:stream/consumers";
import { InboxError } from "@linear-inbox/core";

export type ApiKey = string | (() => string | Promise<string>);
export type Credential = { apiKey: ApiKey } | { apiKeyFile: string };

export const KEY_FIX =
  "Make a personal API key in Linear's settings, under Security & access, and give it as the source's API key.";
const MAX_KEY_LENGTH = 16_384;
const BEARER = /^Bearer +/i;

function refuse(message: string): InboxError {
  return new InboxError("auth", message, { fix: KEY_FIX });
}

async function readRaw(credential: Credential): Promise<unknown> {
  if ("apiKeyFile" in credential) {
    const start = createReadStream(credential.apiKeyFile, { end: MAX_KEY_LENGTH });
    return readText(start).catch((error: NodeJS.ErrnoException) => {
      // The path is left out: a key pasted into the wrong setting would be shown with it.
      throw new InboxError("auth", `The API key file cannot be read (${error.code})`, {
        fix: "Check that the file exists and that this user may read it.",
      });
    });
  }
  const { apiKey } = credential;
  try {
    return typeof apiKey === "string" ? apiKey : await apiKey();
  } catch (error) {
    if (error instanceof InboxError) throw error;
    // An OAuth library's error can quote a token, and this one is stored.
    throw new InboxError("auth", "The apiKey function threw", {
      fix: "Log the error inside the function, or throw an InboxError to have its message shown.",
    });
  }
}

/** The value of the `Authorization` header, read afresh. */
export async function readAuthorization(credential: Credential): Promise<string> {
  const raw = await readRaw(credential);
  const key = typeof raw === "string" ? raw.trim() : "";
  if (String(raw).length > MAX_KEY_LENGTH)
    throw refuse(`The API key has more than ${MAX_KEY_LENGTH} characters`);
  if (key === "") throw refuse("The API key is empty");
  if (!/^[\x21-\x7e]+$/.test(tokenOf(key))) {
    throw refuse("The API key holds a space, a line break or another character that a header cannot carry");
  }
  return key.startsWith("lin_api_") || BEARER.test(key) ? key : `Bearer ${key}`;
}

function tokenOf(authorization: string): string {
  return authorization.replace(BEARER, "");
}

/** For text from outside, which may echo the request. */
export function redact(text: string, authorization: string): string {
  return text.replaceAll(tokenOf(authorization), "[key]");
}

/** Any Linear key counts, since one from a file or a function is not known here. */
export function holdsKey(credential: Credential, text: string): boolean {
  const key = "apiKey" in credential && typeof credential.apiKey === "string" && tokenOf(credential.apiKey);
  return /lin_(api|oauth)_\w/.test(text) || (!!key && text.includes(key));
}

/** All unusable keys share one id. The poll says what is wrong, and mending it changes the id. */
export async function credentialId(credential: Credential): Promise<string> {
  const authorization = await readAuthorization(credential).catch(() => "");
  return createHash("sha256").update(authorization).digest("hex");
}
