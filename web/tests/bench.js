// Times the page beside the native command on one thread: `bench.js QUESTION:FILE...`.

import { readFileSync } from "node:fs";
import { basename, resolve } from "node:path";
import { Tab, dlx, downloadBytes, launch } from "./browser.js";

const ROUNDS = 5;

const median = (values) => values.toSorted((one, other) => one - other)[values.length >> 1];
const mean = (values) => values.reduce((product, it) => product * it ** (1 / values.length), 1);
const firstLine = (text) => text.split("\n")[0];

/** The seconds of each round. A new page starts with code that the browser has yet to optimise. */
async function race(question, path) {
  const site = await launch();
  const page = await site.browser.newPage();
  page.setDefaultTimeout(600_000);
  const tab = await Tab.open(page, site.address, "files");
  await tab.openFiles([basename(path), readFileSync(path)]);
  const times = { native: [], page: [] };
  for (let round = 0; round < ROUNDS; round++) {
    const started = performance.now();
    const native = dlx([question, "--threads", "1", resolve(path)]).stdout;
    times.native.push((performance.now() - started) / 1000);
    const answer = await tab.ask(question);
    times.page.push(parseFloat(await tab.text(".time")));
    if (!native || firstLine(answer) !== firstLine(native)) {
      throw new Error(`${path}: the page says ${answer}, and the command ${native}`);
    }
  }
  await site.close();
  return times;
}

console.log("| instance | native, s | page, s | speed | speed of the first run |");
console.log("| --- | --- | --- | --- | --- |");
const speeds = [];
const firstSpeeds = [];
for (const argument of process.argv.slice(2)) {
  const [, question, path] = argument.match(/^(\w+):(.*)$/);
  const times = await race(question, path);
  const native = median(times.native);
  const page = median(times.page);
  speeds.push(native / page);
  firstSpeeds.push(native / times.page[0]);
  const figures = [native, page, speeds.at(-1), firstSpeeds.at(-1)].map((it) => it.toFixed(3));
  console.log(`| ${[basename(path), ...figures].join(" | ")} |`);
}
console.log(
  `| geometric mean | | | ${mean(speeds).toFixed(3)} | ${mean(firstSpeeds).toFixed(3)} |`,
);

const bytes = downloadBytes();
console.log(`\nThe download is ${(bytes / 1e6).toFixed(2)} MB with gzip.`);
