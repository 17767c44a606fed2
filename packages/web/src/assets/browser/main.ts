import { guardClicks } from "./click-guard.js";
import { followFilters } from "./filters.js";
import { keepFocus } from "./keep-focus.js";
import { openCardOnClick, pressKey } from "./keys.js";
import { keepLive } from "./live.js";
import { showLocalTimes } from "./times.js";

showLocalTimes(document);
if (document.querySelector("[data-live]")) keepLive();

const filters = document.querySelector<HTMLFormElement>("form[data-instant]");
if (filters) followFilters(filters);

document.addEventListener("keydown", pressKey);
document.addEventListener("click", openCardOnClick);
if (document.querySelector("#consumers, #wake")) {
  guardClicks();
  keepFocus();
}
