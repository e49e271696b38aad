import type { Runner } from "../runner";
import type { Store } from "../storage";

/** What each tab is given. */
export interface Tab {
  root: HTMLElement;
  form: HTMLFormElement;
  store: Store;
  runner: Runner;
}

/** Fills a tab with its saved work or its example. Returns a way to run its job. */
export type SetUp = (tab: Tab) => () => void;
