/** Fetches the page again and patches each `data-live` element in place, so focus, selection and scroll stay. */
export const LIVE_SCRIPT = /* js */ `
const REFRESH_MS = 2000;
const connection = document.getElementById("connection");
const filters = document.querySelector("form[data-instant]");
let timer;
let latest = 0;

function patch(old, fresh) {
  if (old.nodeType !== Node.ELEMENT_NODE) {
    if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
    return;
  }
  // Whether it is open is the reader's choice.
  if (old.matches("details") || old.isEqualNode(fresh)) return;
  for (const name of old.getAttributeNames()) if (!fresh.hasAttribute(name)) old.removeAttribute(name);
  for (const { name, value } of fresh.attributes) if (old.getAttribute(name) !== value) old.setAttribute(name, value);

  // A form's "id" property may be one of its fields, so the attribute is asked.
  const keyOf = (node) => node.getAttribute?.("id") ?? node.getAttribute?.("action") ?? node.nodeName;
  const children = [...fresh.childNodes];
  const spare = [...old.childNodes];
  const kept = children.map((child) => {
    const at = spare.findIndex((node) => keyOf(node) === keyOf(child));
    return at < 0 ? undefined : spare.splice(at, 1)[0];
  });
  for (const node of spare) node.remove();
  let place = old.firstChild;
  children.forEach((child, at) => {
    const node = kept[at];
    // Moving an element would take its focus, so the text between elements moves instead.
    while (node?.nodeType === Node.ELEMENT_NODE && place?.nodeType === Node.TEXT_NODE) place = place.nextSibling;
    if (node && node === place) place = place.nextSibling;
    else old.insertBefore(node ?? child, place);
    if (node) patch(node, child);
  });
}

function inSight() {
  return [...document.querySelectorAll("[data-live] :is(.card, .panel, li[id])")].filter((item) => {
    const { top, bottom } = item.getBoundingClientRect();
    return bottom > 0 && top < innerHeight;
  });
}

function show(page) {
  const marks = scrollY > 0 ? inSight().map((item) => [item, item.getBoundingClientRect().top]) : [];
  for (const region of document.querySelectorAll("[data-live]")) {
    const fresh = page.getElementById(region.id);
    // When a wake ends, the next one's Stop must not slide under the pointer.
    const inUse = region.matches("select:focus") || region.querySelector("#open .actions:hover");
    if (!fresh || inUse) continue;
    const { value } = region;
    patch(region, fresh);
    if (region.matches("select")) region.value = value;
  }
  const [mark, top] = marks.find(([item]) => item.isConnected) ?? [];
  if (mark) scrollBy(0, mark.getBoundingClientRect().top - top);
}

function report(text, tone) {
  if (connection.textContent !== text) Object.assign(connection, { textContent: text, className: tone });
}

async function refresh() {
  clearTimeout(timer);
  if (document.hidden) return;
  const turn = ++latest;
  const started = performance.now();
  const url = new URL(location.href);
  const held = [...(scrollY > 0 ? inSight() : []), document.activeElement?.closest(".card")];
  const seqs = held.map((item) => Number(item?.dataset.seq)).filter(Boolean);
  if (seqs.length > 0) url.searchParams.set("through", Math.min(...seqs));

  const answer = await fetch(url, { signal: AbortSignal.timeout(15000) })
    .then(async (response) => ({ status: response.status, text: await response.text() }))
    .catch(() => undefined);
  if (turn !== latest) return;
  if (answer?.status === 200) {
    show(new DOMParser().parseFromString(answer.text, "text/html"));
    report("Live", "good");
  } else report(answer?.status === 401 ? "Signed out: reload" : "Reconnecting", "warn");
  // A slow server is asked less often.
  timer = setTimeout(refresh, Math.min(Math.max(REFRESH_MS, 10 * (performance.now() - started)), 15000));
}

function applyFilters(event) {
  event.preventDefault();
  const query = new URLSearchParams([...new FormData(filters)].filter(([, value]) => value));
  history.replaceState(null, "", location.pathname + (query.size > 0 ? "?" + query : ""));
  latest++;
  clearTimeout(timer);
  timer = setTimeout(refresh, event.target.type === "search" ? 200 : 0);
}

if (document.querySelector("[data-live]")) {
  report("Live", "good");
  timer = setTimeout(refresh, REFRESH_MS);
  document.addEventListener("visibilitychange", refresh);
  filters?.addEventListener("input", applyFilters);
  filters?.addEventListener("submit", applyFilters);
}

for (const time of document.querySelectorAll("time[data-local]")) {
  const format = { month: "short", day: "numeric", hour: "2-digit", minute: "2-digit", second: "2-digit", hourCycle: "h23" };
  time.textContent = new Date(time.dateTime).toLocaleString(undefined, format);
}
`;
