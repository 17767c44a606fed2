import type { ConsumerStatus, Inbox, Status } from "@linear-inbox/host";
import { html } from "hono/html";
import { ASSETS } from "../assets/index.js";
import type { Outcome } from "../outcomes.js";
import { link } from "../site.js";
import { icon } from "./icons.js";
import { callout, type Html, postButton } from "./parts.js";

/** What every view is drawn with. */
export interface Frame {
  base: string;
  now: number;
  cardOf: Inbox["card"];
  status: Status;
  /** Whether the page asks for a token. */
  canSignOut: boolean;
  /** Whether another site may have chosen this address. */
  isFollowedLink: boolean;
  /** Of the action that led here. */
  outcomes: Outcome[];
}

const SECTIONS = [
  { name: "inbox", path: "/", label: "Inbox" },
  { name: "sources", path: "/sources", label: "Sources" },
  { name: "consumers", path: "/consumers", label: "Consumers" },
  { name: "trace", path: "/trace", label: "Trace" },
] as const;

type SectionName = (typeof SECTIONS)[number]["name"];

export function documentOf({ base }: Pick<Frame, "base">, title: string, body: Html): Html {
  return html`<!doctype html>
<html lang="en">
<head>
  <meta charset="utf-8">
  <meta name="viewport" content="width=device-width, initial-scale=1">
  <meta name="color-scheme" content="light dark">
  <title>${title} · linear-inbox</title>
  <link rel="icon" href="${base}${ASSETS.icon.path}">
  <link rel="stylesheet" href="${base}${ASSETS.style.path}">
  <script type="module" src="${base}${ASSETS.script.path}"></script>
</head>
<body>${body}</body>
</html>`;
}

export function brand({ base }: Pick<Frame, "base">): Html {
  return html`<p class="brand"><img src="${base}${ASSETS.icon.path}" alt="" width="20" height="20">linear-inbox</p>`;
}

function troublesOf({ undecided, heldIssues, pause, unavailable, waiting }: ConsumerStatus): number {
  return undecided + heldIssues.length + (pause || (unavailable && waiting > 0) ? 1 : 0);
}

/** How many things in a section need someone. */
function alertOf({ sources, consumers }: Status, section: SectionName): Html | undefined {
  const unwell = sources.filter(
    ({ enabled, failures, problem, polling }) =>
      enabled && (failures > 0 || problem || polling === "stopped"),
  );
  const troubles = consumers.reduce((sum, consumer) => sum + troublesOf(consumer), 0);
  const pill = (amount: number, tone: string, what: string): Html | undefined =>
    amount > 0
      ? html`<span class="pill ${tone}" title="${amount} ${what}">${amount}<span class="unseen"> ${what}</span></span>`
      : undefined;
  if (section === "sources") return pill(unwell.length, "bad", "with errors");
  return section === "consumers" ? pill(troubles, "warn", "to look at") : undefined;
}

/** The script keeps each `data-live` element current. A trace has none, since drawing it may ask Linear. */
export function layout(frame: Frame, current: SectionName, title: string, content: Html): Html {
  const live = current !== "trace";
  const links = SECTIONS.map(
    ({ name, path, label }) =>
      html`<a href="${link(frame, path)}" aria-current="${name === current ? "page" : "false"}">${icon(name)}${label}${alertOf(frame.status, name)}</a>`,
  );
  return documentOf(
    frame,
    title,
    html`<a class="skip" href="#main">Skip to content</a>
<header class="side">
  ${brand(frame)}
  <nav id="sections" aria-label="Sections" ${live && "data-live"}>${links}</nav>
  <p class="keys"><span id="move-keys"><kbd>j</kbd><kbd>k</kbd> move</span><span id="search-key"><kbd>/</kbd> search</span></p>
</header>
<main id="main" tabindex="-1"${frame.isFollowedLink && html` data-followed-link`}>
  <div class="bar"><h1>${title}</h1><span id="connection" role="status"></span>${frame.canSignOut && postButton(link(frame, "/sign-out"), "Sign out", {})}</div>
  <div class="content">
    ${frame.outcomes.length > 0 && html`<div class="outcomes" role="alert">${frame.outcomes.map((outcome) => callout(outcome))}</div>`}
    ${content}
  </div>
</main>`,
  );
}
