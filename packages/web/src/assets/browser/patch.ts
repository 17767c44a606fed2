import { Idiomorph } from "idiomorph";
import { all } from "./dom.js";

/** Idiomorph pairs nodes by id, and otherwise takes the next one of the same kind. */
function prepare(region: Element): void {
  // Without an id, a focused "Acknowledge" could turn into "Stop". A field may hide a form's `id` property.
  const counts = new Map<string, number>();
  for (const form of all("form", region)) {
    const key = `${form.parentElement?.closest("[id]")?.id}:${form.getAttribute("action")}`;
    counts.set(key, (counts.get(key) ?? 0) + 1);
    form.setAttribute("id", `${key}:${counts.get(key)}`);
  }
  // To pair the space between blocks, it would move the blocks, which drops a selection in them.
  for (const parent of new Set(all("[id]", region).map((block) => block.parentNode)))
    for (const node of [...(parent?.childNodes ?? [])])
      if (node instanceof Text && !node.data.trim()) node.remove();
}

/** Makes a region like a fresh one, and keeps the nodes that both have, with their focus and selection. */
export function patch(region: Element, fresh: Element): void {
  prepare(region);
  prepare(fresh);
  Idiomorph.morph(region, fresh, {
    callbacks: {
      beforeNodeMorphed: (old, next) => !old.isEqualNode(next),
      // Whether a `details` is open is the reader's choice.
      beforeAttributeUpdated: (name) => name !== "open",
    },
  });
}
