// The Plan tab: tables and rules on one side, and the best plan so far on the other.

import exampleRules from "../../../docs/ward/rota.toml";
import exampleWorkbook from "../../../docs/ward/ward.xlsx";
import { download, find, make } from "../dom";
import { start } from "../engine";
import type { Plan } from "../protocol";
import { Shelf, isRules } from "../shelf";
import type { SetUp } from "./tab";

/** style.css has this many colours for the values in a grid. */
const COLOURS = 6;
const MOST_LINES = 200;

export const setUpPlan: SetUp = ({ root, form, store, runner }) => {
  const field = (name: string) => find(form, `[name=${name}]`, HTMLInputElement);
  const rules = find(form, "[name=rules]", HTMLTextAreaElement);
  rules.value = exampleRules;
  store.keepFields(form);

  const shelf = new Shelf(root, store, [{ name: "ward.xlsx", bytes: exampleWorkbook }]);
  shelf.sift = (open, chosen) => {
    const [rulesFile, ...others] = chosen.filter(isRules);
    if (!rulesFile) return [...open, ...chosen];
    if (others.length > 0) throw new Error("Open one rules file at a time.");
    const text = new TextDecoder().decode(rulesFile.bytes);
    if (text.includes("\uFFFD")) throw new Error(`Save ${rulesFile.name} as UTF-8 first.`);
    if (rules.value === exampleRules || confirm(`Replace the rules with ${rulesFile.name}?`)) {
      rules.value = text;
      store.set("rules", text);
    }
    return [...open, ...chosen.filter((file) => file !== rulesFile)];
  };
  find(form, ".save", HTMLButtonElement).onclick = () =>
    download({ name: "rules.toml", bytes: new TextEncoder().encode(rules.value) });

  return () => {
    const request = {
      rules: rules.value,
      encoding: field("encoding").value || "utf-8",
      exactNames: field("exactNames").checked,
      maximise: field("maximise").checked,
    };
    const files = shelf.files;
    // These outlive each plan, so that an improvement moves neither the focus nor the scrolling.
    const sheet = make("div", {
      className: "sheet",
      tabIndex: 0,
      role: "group",
      ariaLabel: "Plan",
    });
    const button = make("button", { className: "download" }, ["Download plan.xlsx"]);
    const remarks = make("div");
    const saveWorkbook = (options: number[]): void => {
      button.disabled = true;
      start({ kind: "workbook", request, options }, files, (update) => {
        if (update.kind === "done" || update.kind === "fault") button.disabled = false;
        if (update.kind === "fault") runner.say("fault", update.text);
        if (update.kind === "done" && update.download) {
          download({ name: "plan.xlsx", bytes: update.download });
        }
      });
    };
    runner.run({ kind: "plan", ...request }, files, (update) => {
      // The advice is about one of the settings.
      if (update.kind === "fault" && /--(encoding|exact-names)/.test(update.text)) {
        find(form, ".settings", HTMLDetailsElement).open = true;
      }
      if (update.kind !== "plan") return;
      if (!sheet.isConnected) runner.answer.append(sheet, button, remarks);
      sheet.replaceChildren(tableOf(update));
      button.onclick = () => saveWorkbook(update.options);
      remarks.replaceChildren(
        update.rowsLeftOut > 0
          ? `The workbook has ${update.rowsLeftOut} more rows than are shown.`
          : "",
        ...listOf("Broken rules", update.broken),
        ...listOf("Changes", update.changes),
      );
    });
  };
};

function tableOf({ table: { headings, rows } }: Plan): HTMLElement {
  const values = [...new Set(rows.flatMap((row) => row.slice(1)))].filter(Boolean).sort();
  const colour = (text: string): string =>
    text && values.length <= COLOURS ? `colour-${values.indexOf(text)}` : "";
  const cell = (text: string, place: number): HTMLElement =>
    place === 0
      ? make("th", { scope: "row" }, [text])
      : make("td", { className: colour(text) }, [text]);
  const head = headings.map((text) => make("th", { scope: "col" }, [text]));
  const body = rows.map((row) => make("tr", {}, row.map(cell)));
  return make("table", {}, [make("thead", {}, [make("tr", {}, head)]), make("tbody", {}, body)]);
}

function listOf(heading: string, lines: string[]): HTMLElement[] {
  if (lines.length === 0) return [];
  const more = lines.length - MOST_LINES;
  const shown = more > 0 ? [...lines.slice(0, MOST_LINES), `and ${more} more`] : lines;
  const entries = shown.map((line) => make("li", {}, [line]));
  return [make("h2", {}, [heading]), make("ul", {}, entries)];
}
