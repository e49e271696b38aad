// A grid of squares that the user fills or clears, by pointer or by keyboard.

import { make, moveByArrows, range } from "./dom";
import type { Cell } from "./protocol";

export function cellsOf(rows: number, columns: number): Cell[] {
  return range(rows).flatMap((row) => range(columns).map((column): Cell => [row, column]));
}

export function drawing(
  label: string,
  [rows, columns]: [number, number],
  filled: Cell[],
  onChange: (filled: Cell[]) => void,
): HTMLElement {
  const cells = cellsOf(rows, columns);
  const wasFilled = new Set(filled.map(String));
  const squares = cells.map((cell) =>
    make("button", {
      type: "button",
      ariaLabel: `Row ${cell[0] + 1}, column ${cell[1] + 1}`,
      ariaPressed: String(wasFilled.has(String(cell))),
    }),
  );
  const isFilled = (square?: Element): boolean => square?.ariaPressed === "true";
  const paint = (square: Element, fills: boolean): void => {
    square.ariaPressed = String(fills);
    onChange(cells.filter((_, place) => isFilled(squares[place])));
  };
  // A stroke goes on filling or clearing, as it did in its first square.
  let strokeFills: boolean | undefined;
  for (const square of squares) {
    square.onpointerdown = (event) => {
      if (event.button !== 0) return;
      // A finger would otherwise stay with the square that it first touched.
      square.releasePointerCapture(event.pointerId);
      strokeFills = !isFilled(square);
      paint(square, strokeFills);
    };
    square.onpointerenter = (event) => {
      if (event.buttons === 0) strokeFills = undefined;
      if (strokeFills !== undefined) paint(square, strokeFills);
    };
    square.onclick = (event) => {
      const isByKeyboard = event.detail === 0;
      if (isByKeyboard) paint(square, !isFilled(square));
    };
  }
  const grid = make("div", { className: "drawing", role: "group", ariaLabel: label }, squares);
  grid.style.setProperty("--columns", String(columns));
  grid.onpointerup = () => (strokeFills = undefined);
  moveByArrows(grid, columns);
  return grid;
}
