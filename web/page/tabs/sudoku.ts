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
      if (update.kind === "generated") {
        setText(update.text);
        store.set("generated", update.text);
      }
      if (update.kind === "givens") showGivens(update.digits);
      if (update.kind === "fault") showGivens(text.value.trim() ? null : []);
      if (update.kind === "picture") runner.answer.append(figure(update));
    });
  const solve = () => run({ kind: "sudoku", text: text.value });
  const solveGrid = (): void => {
    setText(squares.map((square) => square.value || ".").join(""));
    solve();
  };

  for (const [place, square] of squares.entries()) {
    // Whatever the caret's place, a key acts on the whole square.
    square.onbeforeinput = (event) => {
      event.preventDefault();
      const typed = event.data ?? "";
      if (!/^[0-9. ]?$/.test(typed)) return;
      square.value = /[1-9]/.test(typed) ? typed : "";
      if (typed) squares[place + 1]?.focus();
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
  const mayReplace = (): boolean =>
    [EXAMPLE, store.get("generated", "")].includes(text.value) ||
    /^[.\s]*$/.test(text.value) ||
    confirm("Replace your puzzle?");
  find(form, ".generate", HTMLButtonElement).onclick = () => {
    if (mayReplace()) run({ kind: "newSudoku", seed: Math.floor(Math.random() * 2 ** 32) });
  };
  find(form, ".clear", HTMLButtonElement).onclick = () => {
    if (!mayReplace()) return;
    showGivens([]);
    solveGrid();
  };
  return solve;
};
