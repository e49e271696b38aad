// The Tiling tab: a drawn board and pieces, and their tilings to step through.

import { figure, find, fromTemplate } from "../dom";
import { cellsOf, drawing } from "../drawing";
import type { Cell, DrawnPiece, Picture } from "../protocol";
import type { Store } from "../storage";
import type { SetUp } from "./tab";

const PIECE_SIDE = 6;

export const setUpTiling: SetUp = ({ form, store, runner }) => {
  const field = (name: string) => find(form, `[name=${name}]`, HTMLInputElement);
  store.keepFields(form);
  const board = setUpBoard(form, store, [field("rows"), field("columns")]);
  const pieces = setUpPieces(form, store);

  return () => {
    const request = {
      board: board(),
      sets: field("sets").value,
      pieces,
      gaps: field("gaps").checked,
      distinct: field("distinct").checked,
    };
    const add = gallery(runner.answer);
    runner.run({ kind: "tiling", ...request }, [], (update) => {
      if (update.kind === "picture") add(update);
    });
  };
};

/** The result gives the board's cells. It is the holes that are saved, so that new rows are full. */
function setUpBoard(form: HTMLElement, store: Store, sides: HTMLInputElement[]): () => Cell[] {
  const size = () => sides.map((side) => side.valueAsNumber) as [number, number];
  const without = (cells: Cell[]): Cell[] => {
    const left = new Set(cells.map(String));
    return cellsOf(...size()).filter((cell) => !left.has(String(cell)));
  };
  const board = () => without(store.get("holes", []));
  const draw = (): void => {
    if (!sides.every((side) => side.validity.valid)) return;
    const save = (filled: Cell[]) => store.set("holes", without(filled));
    find(form, ".board", HTMLElement).replaceChildren(drawing("The board", size(), board(), save));
  };
  sides.forEach((side) => side.addEventListener("input", draw));
  draw();
  return board;
}

/** The result is the list of drawn pieces, which follows the user's edits. */
function setUpPieces(form: HTMLElement, store: Store): DrawnPiece[] {
  const pieces = store.get<DrawnPiece[]>("pieces", []);
  const save = () => store.set("pieces", pieces);
  const addButton = find(form, ".add-piece", HTMLButtonElement);
  const show = (piece: DrawnPiece): void => {
    const card = find(fromTemplate("piece"), "fieldset", HTMLElement);
    const label = `Piece ${piece.name}`;
    const grid = drawing(label, [PIECE_SIDE, PIECE_SIDE], piece.cells, (cells) => {
      piece.cells = cells;
      save();
    });
    find(card, "legend", HTMLElement).append(label);
    find(card, "legend", HTMLElement).after(grid);
    const uses = find(card, "select", HTMLSelectElement);
    uses.value = piece.uses;
    uses.onchange = () => {
      piece.uses = uses.value;
      save();
    };
    find(card, ".remove", HTMLButtonElement).onclick = () => {
      pieces.splice(pieces.indexOf(piece), 1);
      save();
      card.remove();
      addButton.focus();
    };
    find(form, ".pieces", HTMLElement).append(card);
  };
  pieces.forEach(show);
  addButton.onclick = () => {
    const number = Math.max(0, ...pieces.map((piece) => Number(piece.name))) + 1;
    const piece: DrawnPiece = { name: String(number), cells: [[0, 0]], uses: "once" };
    pieces.push(piece);
    save();
    show(piece);
  };
  return pieces;
}

/** Shows one picture at a time in `place`. The result adds a picture. */
function gallery(place: HTMLElement): (picture: Picture) => void {
  const pictures: Picture[] = [];
  const view = find(fromTemplate("gallery"), ".gallery", HTMLElement);
  const frame = find(view, ".frame", HTMLElement);
  const position = find(view, "output", HTMLElement);
  let shown = 0;
  const count = () => (position.textContent = `${shown + 1} of ${pictures.length}`);
  const step = (by: number): void => {
    shown = (shown + by + pictures.length) % pictures.length;
    frame.replaceChildren(...pictures.slice(shown, shown + 1).map(figure));
    count();
  };
  find(view, ".previous", HTMLButtonElement).onclick = () => step(-1);
  find(view, ".next", HTMLButtonElement).onclick = () => step(1);
  return (picture) => {
    pictures.push(picture);
    if (pictures.length === 1) {
      place.append(view);
      step(0);
    }
    count();
  };
}
