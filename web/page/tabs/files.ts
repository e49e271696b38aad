// The Files tab: any question of the command line, about a pasted text or an opened file.

import example from "../../../tests/data/cover/dinner.dlx";
import { find } from "../dom";
import { Shelf, isRules } from "../shelf";
import type { SetUp } from "./tab";

export const setUpFiles: SetUp = ({ root, form, store, runner }) => {
  const text = find(form, "[name=text]", HTMLTextAreaElement);
  const question = find(form, "[name=question]", HTMLSelectElement);
  const flags = find(form, "[name=flags]", HTMLInputElement);
  text.value = example;
  store.keepFields(form);

  const shelf = new Shelf(root, store, []);
  // A new file replaces the old, unless they are a rules file and its tables.
  shelf.sift = (open, chosen) => {
    const all = [...open, ...chosen];
    return all.filter(isRules).length === 1 ? all : chosen;
  };
  shelf.onChange = () => (find(form, ".pasted", HTMLElement).hidden = shelf.files.length > 0);
  shelf.onChange();

  return () => {
    // The byte-order mark says that this is UTF-8, whatever `--encoding` says of other files.
    const pasted = { name: "the text", bytes: new TextEncoder().encode(`\uFEFF${text.value}`) };
    const files = shelf.files.length > 0 ? shelf.files : [pasted];
    runner.run({ kind: "files", command: `${question.value} ${flags.value}` }, files);
  };
};
