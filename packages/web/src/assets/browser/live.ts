// Fetches the page again and patches each `data-live` element in place, so focus, selection and scroll stay.
import { all, inSight, topOf } from "./dom.js";
import { patch } from "./patch.js";
import { showLive, showStale, type Trouble } from "./stale.js";
import { showLocalTimes } from "./times.js";

/** A view can add parameters to a refresh, and act once its answer is shown. */
interface View {
  parameters(): Record<string, number | undefined>;
  shown(page: Document): void;
}

const REFRESH_MS = 2000;
const SILENT_MS = 5000;
const LONGEST_WAIT_MS = 15000;
let view: View | undefined;
/** Until the reader sets a filter, the address is the one that another site chose, and must not spend the quota. */
let isFollowedLink = document.querySelector("[data-followed-link]") !== null;
let timer: number | undefined;
let turn = new AbortController();

function show(page: Document): void {
  showLocalTimes(page);
  const marks = scrollY > 0 ? inSight().map((item) => ({ item, top: topOf(item) })) : [];
  for (const region of all("[data-live]")) {
    const fresh = page.getElementById(region.id);
    if (!fresh || region.matches("select:focus")) continue;
    const choice = region instanceof HTMLSelectElement && { value: region.value };
    patch(region, fresh);
    if (choice) Object.assign(region, choice);
  }
  for (const outcome of all("[data-lasts-while]"))
    if (!document.getElementById(outcome.dataset.lastsWhile ?? "")) outcome.remove();
  const mark = marks.find(({ item }) => item.isConnected);
  if (mark) scrollBy(0, topOf(mark.item) - mark.top);
  view?.shown(page);
}

function refreshUrl(): string {
  const url = new URL(location.href);
  for (const [name, value] of Object.entries(view?.parameters() ?? {}))
    if (value) url.searchParams.set(name, String(value));
  return url.href;
}

async function fetchPage(url: string, dropped: AbortSignal): Promise<Document | Trouble> {
  try {
    const signal = AbortSignal.any([dropped, AbortSignal.timeout(LONGEST_WAIT_MS)]);
    const headers: HeadersInit = isFollowedLink ? { "x-followed-link": "1" } : {};
    const response = await fetch(url, { redirect: "manual", headers, signal });
    // A host or proxy that checks who is asking may redirect to its own sign-in.
    if (response.status === 401 || response.type === "opaqueredirect") return "signedOut";
    if (response.status === 404) return "gone";
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    return response.ok && page.getElementById("connection") ? page : "failing";
  } catch {
    return "silent";
  }
}

/** Drops the answer that is on its way, if any. */
export function refreshIn(ms: number): void {
  turn.abort();
  turn = new AbortController();
  clearTimeout(timer);
  timer = setTimeout(refresh, ms);
}

async function refresh(): Promise<void> {
  if (document.hidden) return;
  const { signal } = turn;
  const started = performance.now();
  const url = refreshUrl();
  const silence = setTimeout(() => showStale("silent"), SILENT_MS);
  const answer = await fetchPage(url, signal);
  clearTimeout(silence);
  if (signal.aborted) return;
  if (typeof answer === "string") {
    showStale(answer);
    return refreshIn(REFRESH_MS);
  }
  // The reader has moved meanwhile, so this answer might move what they now look at.
  if (url !== refreshUrl()) return refreshIn(0);
  showLive();
  show(answer);
  // A slow server is asked less often.
  refreshIn(Math.min(Math.max(REFRESH_MS, 10 * (performance.now() - started)), LONGEST_WAIT_MS));
}

export function setView(next: View): void {
  view = next;
}

export function keepLive(): void {
  showLive();
  refreshIn(REFRESH_MS);
  document.addEventListener("visibilitychange", () => refreshIn(0));
  for (const type of ["input", "submit"])
    document.addEventListener(type, () => {
      isFollowedLink = false;
    });
}
