import { createHash } from "node:crypto";
import { SCRIPT, STYLE } from "./built.js";

const ICON = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="-3 -3 22 22"><rect x="-3" y="-3" width="22" height="22" rx="6" fill="#5b63d3"/><path d="M2 9.5 3.8 3.5h8.4L14 9.5V13H2zM2 9.5h3.5l1 1.5h3l1-1.5H14" fill="none" stroke="#fff" stroke-width="1.4" stroke-linejoin="round"/></svg>`;

/** Named by its content, so a browser may keep it for good. */
function asset(extension: string, type: string, body: string): { path: string; type: string; body: string } {
  const name = createHash("sha256").update(body).digest("hex").slice(0, 12);
  return { path: `/assets/${name}.${extension}`, type: `${type}; charset=utf-8`, body };
}

export const ASSETS = {
  style: asset("css", "text/css", STYLE),
  script: asset("js", "text/javascript", SCRIPT),
  icon: asset("svg", "image/svg+xml", ICON),
};
