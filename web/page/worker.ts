// Does one job. The engine posts its own updates, as JSON, while it runs.

import init, { Folder, run } from "../bindings/dlx_web.js";
import type { Order, Update } from "./protocol";

const TOO_LARGE = "the problem is too large for this browser's memory; use the command line for it";

async function work({ engine, job, files }: Order): Promise<Update> {
  try {
    await init({ module_or_path: engine });
    const started = performance.now();
    const folder = new Folder();
    files.forEach((file) => folder.add(file.name, file.bytes));
    const download = run(JSON.stringify(job), folder)?.slice();
    return { kind: "done", seconds: (performance.now() - started) / 1000, download };
  } catch (error) {
    // A panic has posted its own fault already, so a bare trap is a refusal of memory.
    const isMemory =
      error instanceof WebAssembly.RuntimeError && /unreachable/i.test(error.message);
    return { kind: "fault", text: isMemory ? TOO_LARGE : String(error) };
  }
}

onmessage = async ({ data }: MessageEvent<Order>) => postMessage(await work(data));
