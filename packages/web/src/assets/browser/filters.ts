// Applies filters as they are set, gives each a step in the browser's history, and keeps the reader's place
// through Back and Forward.
import { all } from "./dom.js";
import { refreshIn, setView } from "./live.js";
import { currentPlace, liveRange, type Place, showPlace } from "./place.js";

const TYPING_PAUSE_MS = 1500;
const SEARCH_DELAY_MS = 200;
/** The history entry that the list belongs to. */
let entry: { key: string; search: string };
/** The place to show with the next answer. */
let wanted: (Place & { resetsFilters?: boolean }) | undefined;
/** The last search that was typed, until the box is left. */
let typed: { text: string; at: number } | undefined;

// A browser may refuse storage. Back then leads to the top of the list.
function savePlace(): void {
  try {
    if (!wanted) sessionStorage.setItem(entry.key, JSON.stringify(currentPlace()));
  } catch {}
}

function savedPlace(): Place | undefined {
  try {
    return JSON.parse(sessionStorage.getItem(entry.key) ?? "null") ?? undefined;
  } catch {}
}

function enterEntry(): void {
  if (!history.state) history.replaceState(`linear-inbox-place-${Math.random()}`, "");
  entry = { key: history.state, search: location.search };
}

function goTo(place: typeof wanted, delay = 0): void {
  wanted = place;
  refreshIn(delay);
}

/** Typing on, or correcting it at once, is one step of the history. */
function continuesSearch(text: string): boolean {
  if (!typed) return false;
  const isCorrection = typed.text.startsWith(text) && Date.now() - typed.at < TYPING_PAUSE_MS;
  return text.startsWith(typed.text) || isCorrection;
}

function applyFilters(this: HTMLFormElement, event: Event): void {
  event.preventDefault();
  const query = new URLSearchParams();
  for (const [name, value] of new FormData(this)) if (value) query.append(name, String(value));
  const search = query.size > 0 ? `?${query}` : "";
  const { target } = event;
  const isTyping = target instanceof HTMLInputElement && target.type === "search";
  if (search !== location.search) {
    savePlace();
    const step = isTyping && continuesSearch(target.value) ? "replaceState" : "pushState";
    history[step](null, "", location.pathname + search);
    enterEntry();
  }
  typed = isTyping ? { text: target.value, at: Date.now() } : undefined;
  goTo({}, isTyping ? SEARCH_DELAY_MS : 0);
}

function followHistory(): void {
  // A link within the page, such as "Skip to content", changes no filter.
  const isSameList = location.search === entry.search;
  savePlace();
  enterEntry();
  typed = undefined;
  if (!isSameList) goTo({ ...savedPlace(), resetsFilters: true });
}

function showWanted(page: Document): void {
  if (!wanted) return;
  for (const field of wanted.resetsFilters ? all<HTMLInputElement>("form[data-instant] [name]") : []) {
    const fresh = page.querySelector<HTMLInputElement>(`form[data-instant] [name="${field.name}"]`);
    if (fresh) Object.assign(field, { value: fresh.value, checked: fresh.checked });
  }
  showPlace(wanted);
  wanted = undefined;
}

export function followFilters(filters: HTMLFormElement): void {
  setView({ parameters: () => (wanted ? (wanted.range ?? {}) : liveRange()), shown: showWanted });
  // The browser would go by pixels, which new records have since moved.
  history.scrollRestoration = "manual";
  enterEntry();
  const place = savedPlace();
  // A link to the address that is already open keeps its history entry, but leads to the top.
  const [navigation] = performance.getEntriesByType("navigation");
  const way = navigation instanceof PerformanceNavigationTiming && navigation.type;
  if (place && (way === "back_forward" || (way === "reload" && (place.scrolled ?? 0) > 0))) goTo(place);

  filters.addEventListener("input", applyFilters);
  filters.addEventListener("submit", applyFilters);
  filters.addEventListener("focusout", () => {
    typed = undefined;
  });
  addEventListener("popstate", followHistory);
  addEventListener("pagehide", savePlace);
  document.getElementById("arrivals")?.addEventListener("click", (event) => {
    event.preventDefault();
    goTo({});
  });
}
