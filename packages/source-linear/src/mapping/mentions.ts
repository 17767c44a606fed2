import * as z from "zod";

const NAME = String.raw`[\p{L}\p{M}\p{N}_%\\]+(?:[.+-][\p{L}\p{M}\p{N}_%\\]+)*`;
const PROFILE = String.raw`https://linear\.app/[^/\s]+/profiles/${NAME}`;
// No part of a link can hold a bracket, so no text is scanned twice.
const LINK = String.raw`@?\[[^\[\]]*\]\([^()\[\]]*\)`;
const LINK_OR_MENTION = new RegExp(
  String.raw`(${LINK})|<${PROFILE}>|${PROFILE}|(?<![\p{L}\p{N}])@${NAME}`,
  "gu",
);
const MENTION_LINK = new RegExp(String.raw`^\[?@|\]\(<?${PROFILE}`, "u");
const HANDLE_IN_URL = new RegExp(`/profiles/(${NAME})`, "u");
const OPENING = new RegExp(String.raw`^[\s*_\p{Cf}]*(${LINK_OR_MENTION.source})`, "u");

/** What a mention can call the viewer by. */
export const VIEWER_FIELDS = "id name displayName url";
export const namedViewerSchema = z.object({
  id: z.string().min(1),
  name: z.string().nullish(),
  displayName: z.string().nullish(),
  url: z.string().nullish(),
});
export type Viewer = z.infer<typeof namedViewerSchema>;

const isMention = (link: string | undefined): boolean => link === undefined || MENTION_LINK.test(link);

/** Without case, escapes, and the underscores of emphasis. */
function plain(name: string): string {
  const decoded = name.replace(/(%[0-9a-f]{2})+/gi, (bytes) =>
    Buffer.from(bytes.replaceAll("%", ""), "hex").toString(),
  );
  return decoded.replace(/[\\_]/g, "").toLowerCase();
}

/** A profile's URL decides, since a link's label can be anything. */
function namesIn(mention: string): string[] {
  const handle = HANDLE_IN_URL.exec(mention)?.[1];
  return handle ? [handle] : mention.split(/[@[\]()]/).filter(Boolean);
}

function isOf(mention: string, { id, name, displayName, url }: Viewer): boolean {
  const own = [id, name, displayName, HANDLE_IN_URL.exec(url ?? "")?.[1]].flatMap((it) =>
    it ? plain(it) : [],
  );
  return namesIn(mention).some((it) => own.includes(plain(it)));
}

export function withoutMentions(body: string): string {
  return body.replace(LINK_OR_MENTION, (text, link?: string) => (isMention(link) ? " " : text));
}

/** By the Markdown alone, in which a typed `@name` looks like a real mention. */
export function mentions(body: string, viewer: Viewer): boolean {
  for (const [text, link] of body.matchAll(LINK_OR_MENTION))
    if (isMention(link) && isOf(text, viewer)) return true;
  return false;
}

export function opensWithMentionOfOther(body: string, viewer: Viewer): boolean {
  const [, text, link] = OPENING.exec(body) ?? [];
  return text !== undefined && isMention(link) && !isOf(text, viewer);
}
