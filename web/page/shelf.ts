// The files that the user has opened in a tab.

import { download, find, fromTemplate, make } from "./dom";
import type { OpenFile } from "./protocol";
import type { Store } from "./storage";

export const isRules = (file: OpenFile): boolean => /\.toml$/i.test(file.name);

export class Shelf {
  files: OpenFile[];
  /** Of the files that are open, and those that the user has just chosen, the ones to keep. */
  sift = (open: OpenFile[], chosen: OpenFile[]): OpenFile[] => [...open, ...chosen];
  onChange = (): void => {};
  private readonly list: HTMLElement;
  private readonly picker: HTMLInputElement;

  constructor(
    tab: HTMLElement,
    private readonly store: Store,
    example: OpenFile[],
  ) {
    find(tab, ".shelf", HTMLElement).append(fromTemplate("shelf"));
    this.list = find(tab, ".shelf ul", HTMLElement);
    this.picker = find(tab, "[type=file]", HTMLInputElement);
    this.files = store.get("files", example);
    this.draw();
    this.picker.onchange = () => void this.open([...(this.picker.files ?? [])]);
    tab.ondragover = (event) => event.preventDefault();
    tab.ondrop = (event) => {
      if (!event.dataTransfer?.files.length) return;
      event.preventDefault();
      void this.open([...event.dataTransfer.files]);
    };
  }

  private async open(chosen: File[]): Promise<void> {
    const read = async (file: File): Promise<OpenFile> => ({
      name: file.name,
      bytes: new Uint8Array(await file.arrayBuffer()),
    });
    try {
      const opened = await Promise.all(chosen.map(read));
      const others = this.files.filter((old) => !opened.some((file) => file.name === old.name));
      this.replace(this.sift(others, opened));
    } catch (error) {
      alert(`The files could not be opened. ${error instanceof Error ? error.message : ""}`);
    }
    // Otherwise the same file could not be chosen again after an edit.
    this.picker.value = "";
  }

  private replace(files: OpenFile[]): void {
    this.files = files;
    this.store.set("files", files);
    this.draw();
    this.onChange();
  }

  private draw(): void {
    const entry = (file: OpenFile): HTMLElement => {
      const save = () => download(file);
      const close = (): void => {
        this.replace(this.files.filter((other) => other !== file));
        this.picker.focus();
      };
      return make("li", {}, [
        make("button", { type: "button", title: "Save a copy", onclick: save }, [file.name]),
        make("button", { type: "button", ariaLabel: `Close ${file.name}`, onclick: close }, ["×"]),
      ]);
    };
    this.list.replaceChildren(...this.files.map(entry));
  }
}
