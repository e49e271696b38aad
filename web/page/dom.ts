// Finding and making elements. Users' text only ever goes into text nodes.

import type { OpenFile, Picture } from "./protocol";

export function find<E extends Element>(root: ParentNode, selector: string, kind: new () => E): E {
  const element = root.querySelector(selector);
  if (!(element instanceof kind)) throw new Error(`the page has no ${selector}`);
  return element;
}

export function make<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  children: Iterable<Node | string> = [],
): HTMLElementTagNameMap[Tag] {
  const element = Object.assign(document.createElement(tag), properties);
  for (const child of children) element.append(child);
  return element;
}

export function fromTemplate(id: string): DocumentFragment {
  return document.importNode(find(document, `#${id}`, HTMLTemplateElement).content, true);
}

export function range(length: number): number[] {
  return Array.from({ length }, (_, index) => index);
}

export function figure({ caption, svg, words }: Picture): HTMLElement {
  const src = `data:image/svg+xml,${encodeURIComponent(svg)}`;
  return make("figure", {}, [make("img", { src, alt: words }), make("figcaption", {}, [caption])]);
}

export function download({ name, bytes }: OpenFile): void {
  const href = URL.createObjectURL(new Blob([bytes]));
  make("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Makes a grid of controls one stop for the Tab key, within which the arrow keys move. */
export function moveByArrows(grid: HTMLElement, columns: number): void {
  const cells = [...grid.children].filter((cell) => cell instanceof HTMLElement);
  const steps: Record<string, number> = {
    ArrowLeft: -1,
    ArrowRight: 1,
    ArrowUp: -columns,
    ArrowDown: columns,
  };
  const enter = (entered: number): void =>
    cells.forEach((cell, place) => (cell.tabIndex = place === entered ? 0 : -1));
  enter(0);
  cells.forEach((cell, place) => {
    cell.onfocus = () => enter(place);
    cell.onkeydown = (event) => {
      const step = steps[event.key];
      if (step === undefined) return;
      event.preventDefault();
      cells[place + step]?.focus();
    };
  });
}
