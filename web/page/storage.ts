// What the user has typed, drawn or opened, kept in this browser across reloads.

import { delMany, entries, set } from "idb-keyval";
import { find } from "./dom";

function warnOfLoss(): [] {
  find(document, "#unsaved", HTMLElement).hidden = false;
  return [];
}

const saved = new Map(await entries<string, unknown>().catch(warnOfLoss));

// Windows share one database, so each tells the others that it is there.
const windows = new BroadcastChannel("dlx");
windows.onmessage = ({ data }) => {
  find(document, "#rival", HTMLElement).hidden = false;
  if (data === "opened") windows.postMessage("here");
};
windows.postMessage("opened");

/** The saved values of one tab. */
export class Store {
  onChange = (): void => {};
  /** Other pages on the same host may use the same database. */
  private readonly prefix: string;

  constructor(tab: string) {
    this.prefix = `dlx/${tab}/`;
  }

  get<T>(name: string, example: T): T {
    return (saved.get(this.prefix + name) as T | undefined) ?? example;
  }

  set(name: string, value: unknown): void {
    saved.set(this.prefix + name, value);
    set(this.prefix + name, value).catch(warnOfLoss);
    this.onChange();
  }

  /** Restores the named fields of a form, and saves each change to them. */
  keepFields(form: HTMLFormElement): void {
    for (const field of form.querySelectorAll<HTMLInputElement>("[name]")) {
      const property = field.type === "checkbox" ? "checked" : "value";
      Object.assign(field, { [property]: this.get(field.name, field[property]) });
      field.addEventListener("input", () => this.set(field.name, field[property]));
    }
  }

  isEmpty(): boolean {
    return this.keys().length === 0;
  }

  clear(): void {
    delMany(this.keys()).catch(warnOfLoss);
    this.keys().forEach((key) => saved.delete(key));
  }

  private keys(): string[] {
    return [...saved.keys()].filter((key) => key.startsWith(this.prefix));
  }
}
