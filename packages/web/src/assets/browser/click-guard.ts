// Keeps a click from a button that the user has not had time to see: the second of a double click, one that
// has just appeared, moved or changed, and one that came to lie under a resting pointer.
import { all, element } from "./dom.js";

interface State {
  left: number;
  top: number;
  target: string;
  /** Set while the button is locked. */
  timer?: number;
  hasSlid: boolean;
}

const SETTLE_MS = 700;
const NOTE_MS = 4000;
const states = new WeakMap<EventTarget, State>();
const note = element(
  "p",
  { className: "refusal", role: "alert" },
  "Nothing was done, because the page had just changed. Check the row, and press again.",
);
let pointer: { x: number; y: number } | undefined;
let noteTimer: number | undefined;

const buttons = (): HTMLButtonElement[] => all(".decide button");
const underPointer = (): Element | null => (pointer ? document.elementFromPoint(pointer.x, pointer.y) : null);

function placeOf(button: Element): Pick<State, "left" | "top"> {
  const { left, top } = button.getBoundingClientRect();
  return { left, top };
}

function targetOf({ form }: HTMLButtonElement): string {
  return String([...new FormData(form ?? undefined)]);
}

/** A refresh takes the attribute away, and this puts it back. */
function mark(button: Element, { timer }: State): void {
  const isLocked = String(timer !== undefined);
  if (button.getAttribute("aria-disabled") !== isLocked) button.setAttribute("aria-disabled", isLocked);
}

function lock(button: HTMLButtonElement, hasSlid: boolean): void {
  clearTimeout(states.get(button)?.timer);
  const state: State = { ...placeOf(button), target: targetOf(button), hasSlid };
  state.timer = setTimeout(() => {
    state.timer = undefined;
    mark(button, state);
  }, SETTLE_MS);
  states.set(button, state);
  mark(button, state);
}

function lockAll(): void {
  for (const button of buttons()) lock(button, false);
}

function lockChanged(): void {
  for (const button of buttons()) {
    const known = states.get(button);
    const { left, top } = placeOf(button);
    const isSame = known?.target === targetOf(button) && Math.hypot(known.left - left, known.top - top) < 2;
    if (isSame) mark(button, known);
    else lock(button, underPointer() === button);
  }
}

/** The user has moved the page, so its buttons have not slid. */
function followPage(): void {
  for (const button of buttons()) Object.assign(states.get(button) ?? {}, placeOf(button));
}

function followPointer({ clientX: x, clientY: y, pointerType }: PointerEvent): void {
  const before = underPointer();
  pointer = pointerType === "touch" ? undefined : { x, y };
  const state = before && states.get(before);
  if (state && underPointer() !== before) state.hasSlid = false;
}

function checkClick(event: MouseEvent): void {
  const state = event.target && states.get(event.target);
  if (!state) return;
  if (event.detail > 1) {
    event.preventDefault();
    return;
  }
  const hasSlid = state.hasSlid && event.detail > 0;
  state.hasSlid = false;
  if (!hasSlid && state.timer === undefined) return;
  event.preventDefault();
  document.body.append(note);
  clearTimeout(noteTimer);
  noteTimer = setTimeout(() => note.remove(), NOTE_MS);
}

export function guardClicks(): void {
  lockAll();
  new MutationObserver(lockChanged).observe(document.body, {
    subtree: true,
    childList: true,
    characterData: true,
    attributeFilter: ["value", "class", "hidden", "aria-disabled"],
  });
  addEventListener("scroll", followPage, { passive: true });
  addEventListener("resize", followPage);
  addEventListener("pageshow", ({ persisted }) => persisted && lockAll());
  document.addEventListener("submit", lockAll);
  document.addEventListener("pointermove", followPointer);
  document.addEventListener("click", checkClick);
}
