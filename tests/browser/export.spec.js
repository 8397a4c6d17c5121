// What the Embed and Share dialogs write: two snippets and a picture.
import { button, clock, count, downloadOf, radio } from "./support/playground.js";
import { MARKUP, SCENARIO, fragmentOf, nativeReport, withTitle } from "./support/scenarios.js";
import { expect } from "./support/fixtures.js";
import { test } from "./support/host.js";

/** Chooses a dark, paused figure of the end of a run whose title is markup. */
async function snippets(page) {
  await page.goto(fragmentOf(withTitle(MARKUP), "60s"));
  await button(page, "Embed").click();
  const dialog = page.getByRole("dialog");
  await dialog.getByRole("checkbox", { name: "cluster" }).uncheck();
  await dialog.getByRole("checkbox", { name: "Play when" }).uncheck();
  await dialog.getByRole("checkbox", { name: "Start at" }).check();
  await dialog.getByRole("radio", { name: "Dark" }).check();
  await expectChosenFigure(dialog.getByRole("group", { name: "Preview" }));
  expect(await page.evaluate(() => window.injected)).toBeUndefined();
  const read = (name) => dialog.getByRole("textbox", { name }).inputValue();
  return { element: await read("element snippet"), iframe: await read("iframe snippet") };
}

async function expectChosenFigure(scope) {
  await expect(count(scope, "lost")).toHaveText(String(nativeReport(SCENARIO).lost));
  await expect(clock(scope)).toHaveText("01:00.0");
  await expect(scope.locator("[data-panel=logs]")).toHaveCSS("color-scheme", "dark");
  await expect(scope.locator("[data-panel=cluster]")).toHaveCount(0);
  await expect(radio(scope, "1")).toBeChecked();
}

test("the element snippet shows what the preview did", async ({ page, host }) => {
  const figure = await host.show((await snippets(page)).element, "");
  await expectChosenFigure(figure);
  await expect(figure.locator("> a")).toHaveText(MARKUP);
  const { scenario } = await figure.evaluate((element) => element.state());
  expect(scenario).toContain(JSON.stringify(MARKUP));
  await expect(page.locator("img")).toHaveCount(0);
});

test("the iframe snippet does too, on a host that forbids scripts", async ({ page, host }) => {
  host.headers = { "Content-Security-Policy": "script-src 'none'" };
  await host.show(`<div style="width: 720px">${(await snippets(page)).iframe}</div>`, "");
  const frame = page.frameLocator("iframe");
  await expectChosenFigure(frame);
  await expect(page.locator("iframe")).toHaveAttribute("title", MARKUP);
  await expect(page.locator("img")).toHaveCount(0);
  const overflow = await frame.locator("html").evaluate((root) => root.scrollHeight - innerHeight);
  expect(overflow).toBeLessThanOrEqual(0);
  await radio(frame, "all").check();
  await expect(count(frame, "lost")).toHaveText("0");
});

test("the exported SVG stands alone, and markup in it stays text", async ({ page, host }) => {
  const name = "<b>&shop</b>";
  await page.goto(fragmentOf(withTitle(MARKUP).replace("checkout", name), "60s"));
  await expect(page.locator("[data-panel=cluster]")).toContainText(name);
  await expect(count(page, "lost")).toHaveText(String(nativeReport(SCENARIO).lost));
  await button(page, "Share").click();
  host.pages["figure.svg"] = await downloadOf(page, () => button(page, "Export SVG").click());

  await page.goto(`${host.url}figure.svg`);
  const picture = await page.evaluate(() => ({
    title: document.title,
    tags: [...new Set([...document.querySelectorAll("*")].map((element) => element.localName))],
    texts: [...document.querySelectorAll("text")].map((text) => text.textContent),
  }));
  expect(picture.title).toBe(MARKUP);
  const shapes = ["svg", "title", "g", "clipPath", "rect", "path", "line", "circle", "text"];
  expect(shapes).toEqual(expect.arrayContaining(picture.tags));
  expect(picture.texts).toEqual(expect.arrayContaining([name, "lost", "Broker 2"]));
  expect(picture.texts.join()).toContain("high watermark");
});
