import { createHash } from "node:crypto";

const HOST = "https://uploads.linear.app";
const LINK = /https:\/\/uploads\.linear\.app\/[\w/-]+/g;

/** Uploaded files. They have links and no content. */
export interface Uploads {
  /** Returns the link of a new file, to put in a description, a comment or an attachment. */
  addUpload(): string;
  /** Whether the link works now without a key. */
  canOpen(link: string): boolean;
}

function signed(link: string, expiresAt: number): string {
  const hash = createHash("sha256").update(`${link} ${expiresAt}`).digest("hex");
  return `${link}?signature=${expiresAt}.${hash}`;
}

export function signLinks(text: string, expiresAt: number): string {
  return text.replace(LINK, (link) => signed(link, expiresAt));
}

export function createUploads({ newId, now }: { newId(): string; now(): number }): Uploads {
  return {
    addUpload: () => `${HOST}/${newId()}/${newId()}`,
    canOpen(link) {
      const [bare = "", signature = ""] = link.split("?signature=");
      const expiresAt = Number.parseInt(signature, 10);
      return now() <= expiresAt && link === signed(bare, expiresAt);
    },
  };
}
