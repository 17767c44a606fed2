export function all<Found extends Element = HTMLElement>(
  selector: string,
  root: ParentNode = document,
): Found[] {
  return [...root.querySelectorAll<Found>(selector)];
}

export function element<Name extends keyof HTMLElementTagNameMap>(
  name: Name,
  properties: Partial<HTMLElementTagNameMap[Name]>,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Name] {
  const made = Object.assign(document.createElement(name), properties);
  made.append(...children);
  return made;
}

export function topOf(item: Element): number {
  return item.getBoundingClientRect().top;
}

/** The items in sight, beginning with the one that the reader is at. */
export function inSight(): HTMLElement[] {
  const items = all("[data-live] :is(.card, .panel, li[id])").filter(
    (item) => item.getBoundingClientRect().bottom > 0 && topOf(item) < innerHeight,
  );
  return [...items.filter((item) => item.matches(":hover, :focus-within")), ...items];
}

export function hasSelection(): boolean {
  return getSelection()?.isCollapsed === false;
}
