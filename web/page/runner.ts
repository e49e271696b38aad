// The part of each tab that runs a job: its status, progress, messages and Stop button.

import { find, fromTemplate, make } from "./dom";
import { start } from "./engine";
import type { Job, OpenFile, Update } from "./protocol";

export class Runner {
  /** Where a tab shows its answer. */
  readonly answer: HTMLElement;
  private readonly panel: HTMLElement;
  private readonly status: HTMLElement;
  private readonly time: HTMLElement;
  private readonly progress: HTMLProgressElement;
  private readonly messages: HTMLElement;
  private readonly output: HTMLElement;
  private readonly stopButton: HTMLButtonElement;
  stopJob = (): void => {};
  private lastStatus = "";

  constructor(tab: HTMLElement) {
    tab.append(fromTemplate("result"));
    this.panel = find(tab, ".result", HTMLElement);
    this.answer = find(tab, ".answer", HTMLElement);
    this.status = find(tab, ".status", HTMLElement);
    this.time = find(tab, ".time", HTMLElement);
    this.progress = find(tab, "progress", HTMLProgressElement);
    this.messages = find(tab, ".messages", HTMLElement);
    this.output = find(tab, ".output", HTMLElement);
    this.stopButton = find(tab, ".stop", HTMLButtonElement);
    this.stopButton.onclick = () => {
      this.stopJob();
      this.end("stopped", this.lastStatus ? `Stopped. ${this.lastStatus}` : "Stopped");
      this.status.focus();
    };
  }

  /** Ends any earlier job. `take` gets the updates that only its tab knows how to show. */
  run(job: Job, files: OpenFile[], take: (update: Update) => void = () => {}): void {
    this.stopJob();
    for (const part of [this.answer, this.time, this.messages, this.output]) part.replaceChildren();
    this.lastStatus = "";
    this.panel.classList.remove("stale");
    this.status.textContent = "Searching…";
    this.progress.removeAttribute("value");
    this.panel.dataset.state = "running";
    // A screen reader would otherwise read out ten lines a second.
    this.status.ariaBusy = "true";
    this.stopJob = start(job, files, (update) => {
      this.show(update);
      take(update);
    });
  }

  /** Says that the input has changed since the result was asked for. */
  markStale(): void {
    this.panel.classList.toggle("stale", this.panel.dataset.state !== "idle");
  }

  /** On a narrow screen the result is below the form, and out of sight. */
  reveal(): void {
    if (this.panel.getBoundingClientRect().top > innerHeight / 2) this.panel.scrollIntoView();
  }

  say(kind: "warning" | "fault", text: string): void {
    const role = kind === "fault" ? "alert" : null;
    this.messages.append(make("p", { className: kind, role }, [text]));
  }

  private show(update: Update): void {
    switch (update.kind) {
      case "status":
      case "plan":
        this.status.textContent = this.lastStatus = update.text;
        break;
      case "progress":
        // The estimate can stay near 0 for long, and a bar that moves is then the better sign of life.
        if (update.share > 0.01) this.progress.value = update.share;
        break;
      case "output":
        if (update.replaces) this.output.replaceChildren();
        this.output.append(update.text);
        break;
      case "warning":
        this.say("warning", update.text);
        break;
      case "fault":
        this.say("fault", update.text);
        this.end(
          "failed",
          this.lastStatus ? `Unfinished. ${this.lastStatus}` : "That did not work",
        );
        break;
      case "done":
        this.time.textContent = `${update.seconds.toFixed(3)} s`;
        this.end("done", this.lastStatus || "Done");
        break;
    }
  }

  private end(state: "done" | "stopped" | "failed", status: string): void {
    this.panel.dataset.state = state;
    this.status.ariaBusy = "false";
    this.status.textContent = status;
  }
}
