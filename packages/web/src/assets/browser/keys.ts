import { all, hasSelection, topOf } from "./dom.js";

/** Of the bar that stays at the top, and covers a card there. */
const BAR_HEIGHT = 50;

function step(by: number): void {
  const cards = all(".card");
  const at = cards.findIndex((each) => each.contains(document.activeElement));
  const card = at < 0 ? cards.find((each) => topOf(each) >= BAR_HEIGHT) : cards[at + by];
  card?.querySelector<HTMLElement>(".open")?.focus({ preventScroll: true });
  card?.scrollIntoView({ block: "nearest" });
}

/** `j` and `k` move between cards, `/` goes to the search box, and Escape leaves it. */
export function pressKey(event: KeyboardEvent): void {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (target instanceof HTMLElement && target.matches("input:not([type=checkbox]), select")) {
    if (key !== "Escape") return;
    // The browser would also empty the box, and with it the search.
    event.preventDefault();
    target.blur();
  } else if (key === "j" || key === "k") step(key === "j" ? 1 : -1);
  else if (key === "/") {
    const search = document.querySelector<HTMLInputElement>("input[type=search]");
    if (!search) return;
    event.preventDefault();
    search.focus();
    search.select();
  }
}

export function openCardOnClick({ target }: MouseEvent): void {
  if (!(target instanceof Element) || target.closest("a, details, .text") || hasSelection()) return;
  const open = target.closest("[data-live] .card")?.querySelector<HTMLElement>(".open");
  open?.focus({ preventScroll: true });
  open?.click();
}
