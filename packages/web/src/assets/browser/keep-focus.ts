// An action loads the page afresh. Whoever pressed its button by key goes on from the same row, or the nearest that is left.
import { all } from "./dom.js";

const KEY = "linear-inbox:focus";
const PLACES = "[data-live] [id][tabindex]";

/** Nearest first: the row itself, those of its list after and before it, and then the rest of the page. */
function placesNear(button: Element): string[] {
  const own = button.closest<HTMLElement>(PLACES);
  if (!own) return [];
  const places = all(PLACES);
  const at = places.indexOf(own);
  const near = [...places.slice(at), ...places.slice(0, at).reverse()];
  return [...near.filter((place) => place.parentNode === own.parentNode), ...near].map(({ id }) => id);
}

function remember({ submitter }: SubmitEvent): void {
  if (submitter?.matches(":focus-visible")) sessionStorage.setItem(KEY, placesNear(submitter).join("\n"));
}

function restore(): void {
  const ids = sessionStorage.getItem(KEY)?.split("\n") ?? [];
  sessionStorage.removeItem(KEY);
  const outcomes = document.querySelector(".outcomes");
  // The row takes the focus and not its button, so a key that is still down presses nothing.
  const place = ids.map((id) => document.getElementById(id)).find(Boolean);
  if (!outcomes || !place) return;
  outcomes.classList.add("pinned");
  place.focus({ preventScroll: true });
  if (place.getBoundingClientRect().top > innerHeight * 0.8) place.scrollIntoView({ block: "center" });
}

export function keepFocus(): void {
  document.addEventListener("submit", remember);
  restore();
}
