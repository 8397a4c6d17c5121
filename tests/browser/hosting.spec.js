// The site as it is hosted: on a sub-path, offline, and as one file on disk.
import { cpSync, readFileSync } from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { cachedReleases, checkForUpdate, useEverything, visitOnce } from "./support/hosting.js";
import { expect, test } from "./support/fixtures.js";
import { count, expectToAdvance } from "./support/playground.js";
import { CHROMIUM, ROOT, SITE, findProgram } from "./support/programs.js";

test.use({ serviceWorkers: "allow" });

test("after one visit, everything works with the network off", async ({ page, site }) => {
  await visitOnce(page);
  site.online = false;
  await page.reload();
  await useEverything(page);
});

test("after one visit to the playground, the essay and its figures load with the network off", async ({ page, site }) => {
  await visitOnce(page);
  site.online = false;
  await page.goto("essay.html#checklist");
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("How Kafka loses your messages");
  const scenarios = await page
    .locator("highwater-playground")
    .evaluateAll((figures) => Promise.all(figures.map(async (figure) => (await figure.state()).scenario)));
  expect(new Set(scenarios).size).toBeGreaterThanOrEqual(10);
});

test("after one visit to the playground, the manual can be searched with the network off, and its figures load", async ({ page, site }) => {
  await visitOnce(page);
  site.online = false;
  await page.getByRole("link", { name: "Help" }).click();
  await page.getByRole("link", { name: "The manual" }).click();
  await page.getByRole("button", { name: /search/i }).click();
  await page.getByRole("searchbox").pressSequentially("baseline");
  await expect(page.locator(".searchresults-outer a[href*='gate.html']").first()).toBeVisible();
  await page.goto("manual/");
  await page.getByRole("link", { name: /tutorial/i }).first().click();
  const figure = page.locator("highwater-playground").first();
  await figure.scrollIntoViewIfNeeded();
  await expect(count(figure, "lost")).toHaveText("5");
  await page.getByRole("link", { name: "Playground", exact: true }).click();
  await expectToAdvance(page);
});

test("is installable", async ({ playwright, launchOptions, site }, info) => {
  // Chromium installs nothing from an incognito context, or in its headless shell.
  const executablePath = CHROMIUM?.endsWith("headless-shell") ? findProgram("chromium") : CHROMIUM;
  const options = { ...launchOptions, executablePath, channel: "chromium" };
  const context = await playwright.chromium.launchPersistentContext(info.outputPath("profile"), options);
  const page = await context.newPage();
  await page.goto(site.url);
  const devtools = await context.newCDPSession(page);
  const obstacles = async () => (await devtools.send("Page.getInstallabilityErrors")).installabilityErrors;
  await expect.poll(obstacles).toEqual([]);
  await page.goto(`${site.url}embed.html`);
  expect(await obstacles(), "a page with no manifest").not.toEqual([]);
  await context.close();
});

test("a development server at the same address retires the service worker", async ({ page, site }) => {
  await visitOnce(page);
  site.pages["sw.js"] = readFileSync(path.join(ROOT, "static/sw.js"));
  await checkForUpdate(page);
  await expect.poll(() => cachedReleases(page)).toEqual([]);
  expect(await page.evaluate(() => navigator.serviceWorker.getRegistrations())).toEqual([]);
});

test("highwater.html runs from disk, alone", async ({ page, site }, info) => {
  const file = info.outputPath("highwater.html");
  cpSync(path.join(SITE, "highwater.html"), file);
  await page.goto(pathToFileURL(file).href);
  await useEverything(page);
  await page.getByRole("link", { name: "Help" }).click();
  await expect(page.getByRole("heading", { name: "Glossary" })).toBeVisible();
  await expect(page.getByRole("link", { name: "The manual" })).toHaveCount(0);
  expect(site.requests).toEqual([]);
});
