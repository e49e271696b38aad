// Runs jobs, each in a new worker, so that ending one frees all its memory.

import address from "../bindings/dlx_web_bg.wasm";
import type { Job, OpenFile, Order, Update } from "./protocol";

// All workers share the compiled module, and with it what the browser has optimised so far.
// It is not compiled as a stream, which would need the host to know the file's type.
const compiled = fetch(address)
  .then((response) => response.arrayBuffer())
  .then((bytes) => WebAssembly.compile(bytes));

/** Starts a job, whose last update is `done` or a `fault`. Returns a way to stop it. */
export function start(job: Job, files: OpenFile[], take: (update: Update) => void): () => void {
  const worker = new Worker("worker.js", { type: "module" });
  let isOver = false;
  const stop = (): void => {
    isOver = true;
    worker.terminate();
  };
  const pass = (update: Update): void => {
    if (isOver) return;
    if (update.kind === "done" || update.kind === "fault") stop();
    take(update);
  };
  const fail = (): void =>
    pass({ kind: "fault", text: "the engine could not be loaded; reload the page" });
  worker.onmessage = ({ data }: MessageEvent<Update | string>) =>
    pass(typeof data === "string" ? (JSON.parse(data) as Update) : data);
  worker.onerror = fail;
  compiled.then((engine) => worker.postMessage({ engine, job, files } satisfies Order), fail);
  return stop;
}
