const SIGNED_LINK = /uploads\.linear\.app\/[^\s?]{0,500}\?\S{0,500}?signature=/i;

/** Whoever has such a link can open the file. */
export function holdsSignedLink(text: string): boolean {
  return SIGNED_LINK.test(text);
}
