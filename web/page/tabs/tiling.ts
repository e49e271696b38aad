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

/** Returns a way to ask for the board's cells. Its holes are what is saved, so new rows are full. */
function setUpBoard(form: HTMLElement, store: Store, sides: HTMLInputElement[]): () => Cell[] {
  const size = () => sides.map((side) => side.valueAsNumber) as [number, number];
  const holes = () => store.get<Cell[]>("holes", []);
  const board = () => without(cellsOf(...size()), holes());
  const save = (filled: Cell[]): void => {
    const cells = cellsOf(...size());
    store.set("holes", [...without(holes(), cells), ...without(cells, filled)]);
  };
  const draw = (): void => {
    if (!sides.every((side) => side.validity.valid)) return;
    find(form, ".board", HTMLElement).replaceChildren(drawing("The board", size(), board(), save));
  };
  sides.forEach((side) => side.addEventListener("input", draw));
  draw();
  return board;
}

function without(cells: Cell[], others: Cell[]): Cell[] {
  const unwanted = new Set(others.map(String));
  return cells.filter((cell) => !unwanted.has(String(cell)));
}

/** Returns the list of drawn pieces, which follows the user's edits. */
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

/** Shows one picture at a time in `place`. Returns a way to add one. */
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
    if (pictures[0]?.isPreview) pictures.pop();
    pictures.push(picture);
    if (pictures.length === 1) {
      place.append(view);
      step(0);
    }
    count();
  };
}
