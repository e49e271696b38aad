// The tabs. Each is set up when it is first shown, and the address says which one that is.

import { find, moveByArrows } from "./dom";
import { Runner } from "./runner";
import { Store } from "./storage";
import { setUpFiles } from "./tabs/files";
import { setUpPlan } from "./tabs/plan";
import { setUpSudoku } from "./tabs/sudoku";
import type { SetUp } from "./tabs/tab";
import { setUpTiling } from "./tabs/tiling";

const TABS: Record<string, SetUp> = {
  plan: setUpPlan,
  tiling: setUpTiling,
  sudoku: setUpSudoku,
  files: setUpFiles,
};

const ready = new Set<string>();

function prepare(name: string, root: HTMLElement, setUp: SetUp): void {
  ready.add(name);
  const blank = root.cloneNode(true);
  const form = find(root, "form", HTMLFormElement);
  const store = new Store(name);
  const runner = new Runner(root);
  const run = setUp({ root, form, store, runner });
  form.onsubmit = (event) => {
    event.preventDefault();
    run();
    runner.reveal();
  };
  form.onkeydown = (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
  };
  find(form, ".reset", HTMLButtonElement).onclick = () => {
    if (!confirm("Replace what is in this tab with the example?")) return;
    runner.stopJob();
    store.clear();
    root.replaceWith(blank);
    ready.delete(name);
    showTab();
  };
  // A Sudoku is solved as it is typed. Other saved work may be a long job, so it waits to be asked for.
  const isLive = name === "sudoku";
  if (!isLive) store.onChange = () => runner.markStale();
  if (isLive || store.isEmpty()) run();
}

function showTab(): void {
  const wanted = Object.keys(TABS).find((name) => `#${name}` === location.hash) ?? "plan";
  for (const [name, setUp] of Object.entries(TABS)) {
    const root = find(document, `#${name}-panel`, HTMLElement);
    const button = find(document, `#${name}-tab`, HTMLButtonElement);
    root.hidden = name !== wanted;
    button.ariaSelected = String(name === wanted);
    button.onclick = () => (location.hash = name);
    if (name === wanted && !ready.has(name)) prepare(name, root, setUp);
  }
}

moveByArrows(find(document, "[role=tablist]", HTMLElement), 1);
onbeforeunload = (event) => {
  if (document.querySelector("[data-state=running]")) event.preventDefault();
};
onhashchange = showTab;
showTab();
