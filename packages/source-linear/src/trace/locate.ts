import type { TraceTarget } from "@linear-inbox/core";

const ISSUE_PATH = /^\/[^/]+\/issue\/(\w{1,20}-\d{1,10})(?:\/|$)/;
/** A link shows the first eight digits of the comment's id. On an update, it can follow the update's own anchor. */
const COMMENT_ANCHOR = /[#&]comment-([0-9a-f]{8})(?![0-9a-z])/i;

/** What a link that was copied from Linear points at. */
export function locate(link: string): TraceTarget | undefined {
  const text = link.trim().replace(/^(?=linear\.app\/)/i, "https://");
  if (!URL.canParse(text)) return undefined;
  const { hostname, pathname, hash } = new URL(text);
  if (hostname !== "linear.app") return undefined;
  const issue = ISSUE_PATH.exec(pathname)?.[1]?.toUpperCase();
  const comment = COMMENT_ANCHOR.exec(hash)?.[1]?.toLowerCase();
  if (!issue && !comment) return undefined;
  return { ...(issue && { issue }), ...(comment && { keyPrefix: `comment:${comment}` }) };
}
