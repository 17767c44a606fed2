// The reader's place in the list of records. The server's side of it is also called `Place`.
import { all, hasSelection, inSight, topOf } from "./dom.js";

type Range = { through?: number; seen?: number; hold?: number };

/** An empty one is the top of the list. */
export interface Place {
  range?: Range;
  scrolled?: number;
  mark?: { id: string; top: number };
  focused?: string;
  opened?: string[];
}

/** The newest card that was in sight. */
let seen: number | undefined;

function shownSeqs(): number[] {
  return all("#listing .card").map((card) => Number(card.dataset.seq));
}

function isReading(): boolean {
  const inUse = document.querySelector("#listing:is(:hover, :focus-within), form[data-instant]:focus-within");
  return scrollY > 0 || inUse !== null || hasSelection();
}

/** New records join the list unless that would move the reader: out of sight above them, or on an untouched page. */
export function liveRange(): Range {
  const first = document.querySelector("#listing .card");
  if (!first || !isReading()) {
    seen = undefined;
    return {};
  }
  const seqs = shownSeqs();
  const topInSight = first.getBoundingClientRect().bottom > 0;
  if (topInSight || !seen) seen = seqs[0];
  return { through: seqs.at(-1), seen, hold: Number(topInSight) };
}

export function currentPlace(): Place {
  const seqs = shownSeqs();
  const [mark] = inSight();
  return {
    range: { through: seqs.at(-1), seen: seqs[0], hold: 1 },
    scrolled: scrollY,
    mark: mark && { id: mark.id, top: topOf(mark) },
    focused: document.activeElement?.closest(".card")?.id,
    opened: all("#listing .card:has(.more[open])").map(({ id }) => id),
  };
}

export function showPlace({ scrolled = 0, mark, focused = "", opened = [] }: Place): void {
  for (const id of opened) document.getElementById(id)?.querySelector(".more")?.setAttribute("open", "");
  const card = scrolled > 0 && mark && document.getElementById(mark.id);
  scrollTo(0, card ? scrollY + topOf(card) - mark.top : scrolled);
  document.getElementById(focused)?.querySelector<HTMLElement>(".open")?.focus({ preventScroll: true });
  seen = undefined;
}
