// The Sudoku tab. The puzzle is its text; the grid is a way to type a plain 9×9 one.

import { figure, find, make, moveByArrows, range } from "../dom";
import type { Job } from "../protocol";
import type { SetUp } from "./tab";

const SIDE = 9;
const EXAMPLE = "..4..5....6...3581.5.62..3.4..3...16.........67...2..8.9..57.6.7432...9....8..4..";

export const setUpSudoku: SetUp = ({ form, store, runner }) => {
  const text = find(form, "[name=text]", HTMLTextAreaElement);
  text.value = EXAMPLE;
  store.keepFields(form);

  const grid = find(form, ".digits", HTMLFieldSetElement);
  const squares = range(SIDE * SIDE).map((place) => {
    const ariaLabel = `Row ${Math.floor(place / SIDE) + 1}, column ${(place % SIDE) + 1}`;
    return make("input", { ariaLabel, inputMode: "numeric", autocomplete: "off" });
  });
  grid.append(...squares);
  moveByArrows(grid, SIDE);

  const showGivens = (digits: number[] | null): void => {
    // Typing in the grid would lose the rules of any other kind of puzzle.
    grid.disabled = digits === null;
    squares.forEach((square, place) => (square.value = String(digits?.[place] || "")));
  };
  const setText = (puzzle: string): void => {
    text.value = puzzle;
    store.set("text", puzzle);
  };
  const run = (job: Job): void =>
    runner.run(job, [], (update) => {
      if (update.kind === "generated") setText(update.text);
      if (update.kind === "givens") showGivens(update.digits);
      if (update.kind === "fault") showGivens(text.value.trim() ? null : []);
      if (update.kind === "picture") runner.answer.append(figure(update));
    });
  const solve = () => run({ kind: "sudoku", text: text.value });
  const solveGrid = (): void => {
    setText(squares.map((square) => square.value || ".").join(""));
    solve();
  };

  for (const square of squares) {
    square.oninput = (event) => {
      const typed = event instanceof InputEvent ? (event.data ?? "") : "";
      square.value = /^[1-9]$/.test(typed) ? typed : "";
      solveGrid();
    };
    square.onpaste = (event) => {
      const pasted = event.clipboardData?.getData("text") ?? "";
      if (pasted.trim().length < SIDE) return;
      event.preventDefault();
      setText(pasted);
      solve();
    };
  }
  text.addEventListener("input", solve);
  find(form, ".generate", HTMLButtonElement).onclick = () =>
    run({ kind: "newSudoku", seed: Math.floor(Math.random() * 2 ** 32) });
  find(form, ".clear", HTMLButtonElement).onclick = () => {
    showGivens([]);
    solveGrid();
  };
  return solve;
};
