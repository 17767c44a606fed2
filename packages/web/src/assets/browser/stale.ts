// Says whether the page is current. A stale one is greyed, says since when, and takes no action.
import { all, element } from "./dom.js";
import { localTime } from "./times.js";

export type Trouble = "silent" | "failing" | "gone" | "signedOut";

const TROUBLES: Record<Trouble, [state: string, cause: string, next: string, link?: string]> = {
  silent: ["Reconnecting", "The server does not answer.", "It recovers when the server is back."],
  failing: ["Reconnecting", "The server answers with an error.", "It keeps trying.", "Show the error"],
  gone: ["Gone", "The server no longer has this page.", "This is how it last stood.", "Show why"],
  signedOut: ["Signed out", "You are signed out.", "It recovers when you sign in.", "Sign in"],
};
const liveTitle = document.title;
const disabled: HTMLButtonElement[] = [];
let updatedAt = new Date();

function report(state: string, tone: string): void {
  const connection = document.getElementById("connection");
  if (connection && connection.textContent !== state)
    Object.assign(connection, { textContent: state, className: tone });
}

export function showLive(): void {
  updatedAt = new Date();
  report("Live", "good");
  document.title = liveTitle;
  document.body.classList.remove("stale");
  document.getElementById("stale")?.remove();
  for (const button of disabled.splice(0)) button.disabled = false;
}

export function showStale(trouble: Trouble): void {
  const [state, cause, next, link] = TROUBLES[trouble];
  const banner = document.getElementById("stale");
  if (banner?.textContent.includes(cause)) return;
  banner?.remove();
  report(state, "bad");
  document.title = `Out of date · ${liveTitle}`;
  document.body.classList.add("stale");
  disabled.push(...all<HTMLButtonElement>("form[method=post] button:enabled"));
  for (const button of disabled) button.disabled = true;
  // "2s ago" would stay on the page for hours.
  for (const time of all<HTMLTimeElement>("[data-live] time[datetime]"))
    if (/ ago$|^now$|^in /.test(time.textContent)) time.textContent = localTime(time.dateTime);

  const since = element("time", { dateTime: updatedAt.toISOString() }, localTime(updatedAt));
  const text = element(
    "div",
    {},
    element("p", {}, element("strong", {}, "Not updated since ", since, ". "), cause),
    element("p", { className: "fix" }, `The page's actions are off. ${next}`),
  );
  const action = link ? [element("button", { onclick: () => location.reload() }, link)] : [];
  document.body.append(
    element("div", { id: "stale", className: "callout bad", role: "alert" }, text, ...action),
  );
}
