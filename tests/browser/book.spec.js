// A real mdBook site, set up as docs/embedding.md says, with two figures.
import { execFileSync } from "node:child_process";
import { cpSync, readFileSync } from "node:fs";
import path from "node:path";
import { count, expectToAdvance, radio } from "./support/playground.js";
import { SCENARIO, nativeReport } from "./support/scenarios.js";
import { expect, test } from "./support/fixtures.js";
import { ROOT, SITE, highwater } from "./support/programs.js";

const BOOK = path.join(ROOT, "tests/browser/book");

test("an mdBook site shows two figures, and they follow its theme", async ({ page, site }, info) => {
  const book = info.outputPath("book");
  cpSync(BOOK, book, { recursive: true });
  cpSync(SITE, path.join(book, "src/highwater"), { recursive: true });
  execFileSync("mdbook", ["build", book], { stdio: "pipe" });
  site.directory = path.join(book, "book");

  await page.goto("acks.html");
  const [first, second] = await page.locator("highwater-playground").all();
  await expect(count(first, "lost")).toHaveText(String(nativeReport(SCENARIO).lost));

  // mdBook turns the page on an arrow key, unless the figure keeps it.
  await radio(first, "1").press("ArrowRight");
  await expect(radio(first, "all")).toBeChecked();
  await expect(count(first, "lost")).toHaveText("0");
  await expect(page).toHaveURL(/acks\.html$/);

  await second.scrollIntoViewIfNeeded();
  await expectToAdvance(second);
  expect(site.requests.filter((name) => name.endsWith(".wasm"))).toHaveLength(1);

  await page.evaluate(() => scrollTo(0, 0));
  await expect(first.locator(".highwater")).toHaveCSS("color-scheme", "light");
  await page.getByRole("button", { name: "Change theme" }).click();
  await page.getByRole("menuitem", { name: "Navy" }).click();
  await expect(first.locator(".highwater")).toHaveCSS("color-scheme", "dark");

  await page.keyboard.press("Escape");
  await page.keyboard.press("ArrowRight");
  await expect(page).toHaveURL(/further\.html$/);
});

test("[expect] fails a docs build once the caption is no longer true", () => {
  expect(() => highwater(["run", "-"], SCENARIO)).not.toThrow();
  const fixed = SCENARIO.replace("acks = 1", 'acks = "all"');
  expect(() => highwater(["run", "-"], fixed)).toThrow(expect.objectContaining({ status: 1 }));
});

test("the manual's mdBook recipe is this book", () => {
  const manual = readFileSync(path.join(ROOT, "docs/embedding.md"), "utf8");
  expect(manual).toContain(readFileSync(path.join(BOOK, "theme/head.hbs"), "utf8"));
  expect(manual).toContain(readFileSync(path.join(BOOK, "src/acks.md"), "utf8").split("\n\n")[1]);
  expect(manual).toContain(SCENARIO.slice(SCENARIO.indexOf("[expect]")));
});
