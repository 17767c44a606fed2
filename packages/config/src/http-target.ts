import { type HttpTarget, InboxError } from "@linear-inbox/core";
import { Webhook } from "standardwebhooks";

/** Throws if the target is no good. No message shows it, since a URL can hold a secret too. */
export function checkHttpTarget({ url, secret }: HttpTarget): void {
  if (!URL.canParse(url) || !/^https?:$/.test(new URL(url).protocol)) {
    throw new InboxError("config", "wake.http.url: is not an http or https URL", {
      fix: "Give the receiver's URL.",
    });
  }
  try {
    if (!/^(whsec_)?[A-Za-z0-9+/]+=*$/.test(secret ?? "")) throw new Error("not base64");
    new Webhook(secret);
  } catch {
    throw new InboxError("config", "wake.http.secret: is missing, or not a Standard Webhooks secret", {
      fix: "Make one with: echo whsec_$(openssl rand -base64 32)",
    });
  }
}
