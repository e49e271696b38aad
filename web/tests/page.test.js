// Each tab's job, done as a user would do it, and compared with the command line.

import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { ROOT, Tab, dlx, downloadBytes, launch } from "./browser.js";

const site = await launch();
after(site.close);

const read = (path) => readFileSync(join(ROOT, path), "utf8");
const numbered = (heading, count) => [heading, ...Array(count).keys()].join("\n");

/** A test in a new profile. It fails if the page throws, or asks for anything from elsewhere. */
function inTab(name, title, body, settings = {}) {
  test(`${name}: ${title}`, async () => {
    const profile = await site.browser.newContext(settings);
    const page = await profile.newPage();
    page.setDefaultTimeout(120_000);
    const faults = [];
    page.on("pageerror", (error) => faults.push(error));
    page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    page.on("dialog", (dialog) => dialog.accept());
    profile.on(
      "request",
      (it) => it.url().includes(site.address.slice(0, -1)) || faults.push(it.url()),
    );
    try {
      await body(await Tab.open(page, site.address, name), page);
      assert.deepEqual(faults, []);
    } finally {
      await profile.close();
    }
  });
}

/** What `dlx check plan` says of the workbook that the page gives. */
async function checkDownload(tab, rules) {
  const [download] = await Promise.all([
    tab.page.waitForEvent("download"),
    tab.press("Download plan.xlsx"),
  ]);
  return dlx(["check", "plan", rules, await download.path()]);
}

/** A set cover that has a solution at once, and no proof in sight, as tables and their rules. */
function hardCover() {
  let state = 1;
  const random = (below) => (state = (state * 48271) % 2147483647) % below;
  const rows = (count, row) => Array.from({ length: count }, (_, at) => row(at)).join("\n");
  const rules = `cost = "rent"
    choices = { file = "sites.csv" }
    facts = [{ file = "towns.csv", by = "site", many = true }]
    rule = [{ per = "town", at_least = 1 }]`;
  return [
    ["cover.toml", rules],
    ["sites.csv", `site,rent\n${rows(600, (site) => `${site},${50 + random(10)}`)}`],
    ["towns.csv", `site,town\n${rows(9000, (row) => `${random(600)},${row % 3000}`)}`],
  ];
}

test("the download is under 3 MB", () => {
  const bytes = downloadBytes();
  assert.ok(bytes < 3e6, `${bytes} bytes`);
});

inTab("plan", "the example is planned as a grid", async (tab) => {
  assert.equal(await tab.ended(), "Cost 305, proved the best");
  const names = await tab.find("tbody th").allTextContents();
  assert.deepEqual(names, ["Ann", "Bo", "Cy", "Dev", "Eli"]);
  assert.equal(await tab.find("td").filter({ hasText: /./ }).count(), 14);
});

inTab("plan", "a rota's workbook has the cost and penalties that are shown", async (tab) => {
  const rules = "tests/data/rules/ward.toml";
  await tab.openFiles(rules, "tests/data/rules/ward.xlsx");
  assert.equal(await tab.run(), "Cost 1979, proved the best");
  const broken = await tab.find(".answer li").allTextContents();
  const checked = await checkDownload(tab, rules);
  assert.deepEqual([checked.status, checked.stdout], [0, ["cost 1979", ...broken, ""].join("\n")]);
});

inTab("plan", "a plan is mended, and an impossible week is explained", async (tab) => {
  await tab.openFiles("docs/ward/mend.toml", "docs/ward/plan.csv");
  assert.equal(await tab.run(), "Cost 361, proved the best");
  assert.match(await tab.text(".answer"), /dropped: nurse Bo, day Thu, shift N/);
  assert.ok(await tab.find(".if-stale").isHidden());
  await tab.openFiles("docs/ward/training.toml");
  assert.ok(await tab.find(".if-stale").isVisible());
  assert.equal(await tab.run(), "No plan keeps all the rules");
  assert.equal(await tab.text(".output"), dlx(["why", "docs/ward/training.toml"]).stdout);
});

inTab("plan", "Stop keeps the best plan so far, and its workbook", async (tab) => {
  const files = hardCover();
  await tab.openFiles(...files);
  await tab.start();
  await tab.find(".status").filter({ hasText: "Cost" }).waitFor();
  await tab.press("Stop");
  const [, cost] = (await tab.ended()).match(/^Stopped. Cost (\d+), lower bound \d+, gap/);
  const folder = mkdtempSync(join(tmpdir(), "dlx-"));
  files.forEach(([name, text]) => writeFileSync(join(folder, name), text));
  const checked = await checkDownload(tab, join(folder, "cover.toml"));
  rmSync(folder, { recursive: true });
  assert.deepEqual([checked.status, checked.stdout], [0, `cost ${cost}\n`]);
});

inTab("plan", "a slip has its place, and users' text stays text", async (tab) => {
  await tab.field("rules").fill(read("docs/ward/rota.toml").replace('"hours"\nat', '"huors"\nat'));
  await tab.run();
  assert.match(await tab.text(".fault"), /^rules.toml: line 32, column 7: .*nearest is `hours`$/);
  const name = "<img src=x onerror=alert(1)>";
  await tab.openFiles(["who.csv", `who\n${name}`]);
  await tab.field("rules").fill(`choices.file = "who.csv"\nrule = [{ exactly = 1 }]`);
  await tab.run();
  assert.deepEqual([await tab.text("tbody"), await tab.find("img").count()], [name, 0]);
});

inTab(
  "plan",
  "a problem too large for the browser is refused, and the page works on",
  async (tab) => {
    await tab.openFiles(["a.csv", numbered("a", 3000)], ["b.csv", numbered("b", 3000)]);
    await tab.field("rules").fill(`choices.every = ["a", "b"]
    facts = [{ file = "a.csv", by = "a" }, { file = "b.csv", by = "b" }]
    rule = [{ per = "a", along = "b", window = 11, at_most = 1 }]`);
    await tab.run();
    assert.match(await tab.text(".fault"), /too large for this browser's memory/);
    await tab.field("rules").fill(read("docs/ward/rota.toml"));
    assert.equal(await tab.run(), "Cost 305, proved the best");
  },
);

inTab("plan", "a reload loses neither the rules nor the files", async (tab, page) => {
  const rules = `cost = "pay"\nchoices.file = "who.csv"\nrule = [{ exactly = 1 }]`;
  await tab.openFiles(["who.csv", "who,pay\nAnn,7\nBo,4"]);
  await tab.field("rules").fill(rules);
  await tab.run();
  await page.reload();
  assert.equal(await tab.text(".status"), "Your work is as you left it.");
  assert.equal(await tab.field("rules").inputValue(), rules);
  assert.equal(await tab.run(), "Cost 4, proved the best");
  await tab.press("Example");
  assert.equal(await tab.ended(), "Cost 305, proved the best");
});

inTab("tiling", "the pentominoes have 2,339 tilings to step through", async (tab) => {
  assert.equal(await tab.ended(), "2339 tilings");
  const first = await tab.find("img").getAttribute("alt");
  await tab.press("Previous");
  assert.equal(await tab.text("output"), "2339 of 2339");
  assert.notEqual(await tab.find("img").getAttribute("alt"), first);
  assert.ok(await tab.find("img").evaluate((image) => image.decode().then(() => image.width > 0)));
});

inTab("tiling", "a drawn board and piece are counted, and outlast a reload", async (tab, page) => {
  await tab.field("sets").fill("");
  await tab.field("distinct").uncheck();
  await tab.find(".board button").first().click();
  await page.keyboard.press("ArrowRight");
  await page.keyboard.press("Space");
  await tab.press("Draw a piece");
  await tab.find(".pieces .drawing button").nth(1).click();
  await tab.find(".pieces select").selectOption("any");
  const board = `board\n..########\n${"##########\n".repeat(5)}pieces dominoes\n`;
  const expected = `${dlx(["tile", "--count"], board).stdout.trim()} tilings, with 3000 drawn`;
  assert.equal(await tab.run(), expected);
  await page.reload();
  assert.equal(await tab.run(), expected);
  await tab.field("sets").fill("pentominos");
  await tab.run();
  assert.match(await tab.text(".fault"), /`pentominos`/);
});

inTab("tiling", "a count does not wait for its pictures", async (tab) => {
  await tab.field("rows").fill("8");
  await tab.field("columns").fill("8");
  await tab.field("sets").fill("dominoes");
  const count = dlx("tile --count --distinct --board 8x8 --pieces dominoes".split(" ")).stdout;
  assert.match(await tab.run(), new RegExp(`^${count.trim()} tilings, with \\d+ drawn$`));
  assert.equal(await tab.find("img").count(), 1);
});

inTab("sudoku", "the example, a typed clash and an open puzzle", async (tab, page) => {
  const words = () => tab.find("img").evaluateAll((images) => images.map((image) => image.alt));
  const answer = async (...flags) =>
    dlx(["sudoku", ...flags], await tab.field("text").inputValue()).stdout.trim();
  assert.match(await tab.ended(), /unique/);
  assert.deepEqual(await words(), [await answer()]);
  await tab.find(".digits input").first().press("4");
  assert.equal(await tab.ended(), "No solution: row 1 has 4 twice, in columns 1 and 3");
  for (const key of ["ArrowLeft", "Backspace", "x", "ArrowRight", ".", "Space"])
    await page.keyboard.press(key);
  assert.equal(await tab.ended(), "There are several solutions");
  assert.equal((await words())[1], await answer("--deduce"));
});

inTab("sudoku", "a puzzle is pasted, generated or refused", async (tab, page) => {
  await tab.field("text").fill(read("tests/data/sudoku/drawn.txt"));
  await tab.ended();
  const solution = dlx(["sudoku", "tests/data/sudoku/drawn.txt"]).stdout.trim();
  assert.equal(await tab.find("img").getAttribute("alt"), solution);
  await tab.press("Make a new one");
  await tab.ended();
  await page.reload();
  await tab.ended();
  const checked = dlx(["sudoku", "--unique"], await tab.field("text").inputValue());
  assert.equal(await tab.find("img").getAttribute("alt"), checked.stdout.trim());
  assert.notEqual(checked.stdout.trim(), solution);
  await tab.field("text").fill("1".padEnd(80, "."));
  await tab.ended();
  assert.match(await tab.text(".fault"), /line 1.*80/);
});

inTab("files", "both judge samples", async (tab) => {
  for (const [question, sample] of Object.entries({ egyptian: "egyptian", pairs: "pairs-small" })) {
    await tab.field("text").fill(read(`tests/data/judge/${sample}.in`));
    assert.equal(await tab.ask(question), read(`tests/data/judge/${sample}.out`));
  }
});

inTab("files", "each question has the command line's answer", async (tab) => {
  const table = "--items shift,nurse --weights nurse=hours --times nurse=0:20 --cost pay";
  const sorted = (text) => text.split("\n").sort();
  for (const [file, question, flags] of [
    ["cover/dinner.dlx", "best", "--top 2 --json"],
    ["cover/dinner.dlx", "best --maximise", "--all"],
    ["cover/dinner.dlx", "count --by-cost", ""],
    ["cover/queens-8.dlx", "solve --all", ""],
    ["cover/queens-8.dlx", "count", "--take 0"],
    ["cover/queens-8.dlx", "count --by-option", ""],
    ["cover/queens-8.dlx", "deduce --impossible", "--take 0"],
    ["modelling/crew.dlx", "solve", ""],
    ["modelling/crew.dlx", "sample", "-n 2"],
    ["modelling/crew.dlx", "deduce", ""],
    ["questions/squeeze.dlx", "why", ""],
    ["tables/bag.lp", "best", ""],
    ["tables/shifts.csv", "best", table],
  ]) {
    const path = `tests/data/${file}`;
    await tab.openFiles(path);
    const expected = dlx([...`${question} ${flags}`.trim().split(" "), path]);
    assert.equal(expected.status, 0);
    assert.deepEqual(sorted(await tab.ask(question, flags)), sorted(expected.stdout), question);
    await tab.find("[aria-label^=Close]").click();
  }
  assert.match(await tab.ask("estimate"), /^solutions {2}\d+\n/);
});

inTab("files", "bad input has the command line's message", async (tab) => {
  const text = "a b\na c\n";
  await tab.field("text").fill(text);
  await tab.ask("count");
  const message = dlx(["count"], text).stderr.replace("dlx: error: standard input", "the text");
  assert.equal(await tab.text(".fault"), message.trim());
  await tab.ask("count", "--times x");
  assert.match(await tab.text(".fault"), /invalid value 'x' for '--times/);
});

inTab("files", "Stop ends a long count, and an endless list is cut short", async (tab) => {
  await tab.openFiles("tests/data/cover/queens-18.dlx");
  await tab.field("question").selectOption("count");
  await tab.start();
  await tab.find(".status").filter({ hasText: "At least" }).waitFor();
  await tab.press("Stop");
  assert.match(await tab.ended(), /^Stopped. At least \d+ solutions$/);
  assert.match(await tab.ask("solve --all"), /\n\n/);
  assert.match(await tab.text(".fault"), /cut short/);
});

inTab(
  "plan",
  "every tab is reached by keyboard, and fits a phone",
  async (_, page) => {
    await page.keyboard.press("Tab");
    for (const name of ["plan", "tiling", "sudoku", "files"]) {
      await page.keyboard.press("Enter");
      await new Tab(page, name).ended();
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 320, name);
      await page.keyboard.press("ArrowRight");
    }
  },
  { viewport: { width: 320, height: 640 } },
);
