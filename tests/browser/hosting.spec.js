// The site as it is hosted: on a sub-path, offline, across releases, and as one file on disk.
import { cpSync, readFileSync, readdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { button, count, downloadOf, expectToAdvance, radio } from "./support/playground.js";
import { expect, test } from "./support/fixtures.js";
import { ROOT, SITE } from "./support/programs.js";

const releaseIn = (site) => readdirSync(site).find((name) => name.startsWith("app-"));
const cachedReleases = (page) => page.evaluate(async () => (await caches.keys()).map((it) => it.match(/app-\w+/)[0]));

/** The releases whose files the page has loaded. */
async function releasesInUse(page) {
  await expect(button(page, "Reset")).toBeVisible();
  const loaded = await page.evaluate(() => performance.getEntriesByType("resource").map((it) => it.name));
  return [...new Set(loaded.flatMap((url) => url.match(/app-\w+/) ?? []))];
}

/** A copy of the site as if it were another release. */
function nextRelease(release, directory) {
  cpSync(SITE, directory, { recursive: true });
  renameSync(path.join(directory, releaseIn(SITE)), path.join(directory, release));
  for (const name of ["index.html", "embed.html", "embed.js", "sw.js"]) {
    const file = path.join(directory, name);
    writeFileSync(file, readFileSync(file, "utf8").replaceAll(releaseIn(SITE), release));
  }
  return directory;
}

async function visitOnce(page) {
  await page.goto("./");
  await page.waitForFunction(() => navigator.serviceWorker.controller);
}

async function checkForUpdate(page) {
  // Chromium puts an update off, for up to a minute, until a page that has just loaded is idle.
  await page.getByRole("slider", { name: "Playhead" }).press(".");
  await page.evaluate(async () => {
    const { installing } = await (await navigator.serviceWorker.ready).update();
    while (installing && !["activated", "redundant"].includes(installing.state)) {
      await new Promise((resolve) => installing.addEventListener("statechange", resolve));
    }
  });
}

/** Uses each part that loads on demand. */
async function useEverything(page) {
  test.slow();
  await expectToAdvance(page);
  await button(page, "Share").click();
  expect(await downloadOf(page, () => button(page, "Export SVG").click())).toContain("Broker 1");
  await page.keyboard.press("Escape");

  await page.getByRole("link", { name: "Lessons" }).click();
  await page.getByRole("link", { name: /The cut-off leader/ }).click();
  await expect(radio(page, "1")).toBeChecked();
  await expect(count(page, "sent")).not.toHaveText("0");

  await page.getByRole("link", { name: "Check my config" }).click();
  await page.getByRole("textbox", { name: "pasted text", exact: true }).fill("acks=0");
  await button(page, "Check").click();
  await expect(page.locator("[data-guarantee=no_loss]")).toContainText(/broken/i, { timeout: 300_000 });
}

test("after one visit, everything works with the network off", async ({ page, site }) => {
  await visitOnce(page);
  site.online = false;
  await page.reload();
  await useEverything(page);
});

test("is installable", async ({ playwright, launchOptions, site }, info) => {
  // Chromium installs nothing from an incognito context, or in its headless shell.
  const options = { ...launchOptions, channel: "chromium" };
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

test("a new release is picked up whole, and an open tab keeps its own", async ({ page, context, site }, info) => {
  site.headers["Cache-Control"] = "max-age=600";
  await visitOnce(page);
  site.directory = nextRelease("app-2", info.outputPath("2"));

  const newer = await context.newPage();
  await newer.goto("./");
  expect(await releasesInUse(newer)).toEqual(["app-2"]);
  await checkForUpdate(newer);

  // The server no longer has the file that this loads.
  await button(page, "Share").click();
  expect(await downloadOf(page, () => button(page, "Export SVG").click())).toContain("<svg");
  await page.close();

  site.directory = nextRelease("app-3", info.outputPath("3"));
  await checkForUpdate(newer);
  expect(await cachedReleases(newer)).toEqual(["app-2", "app-3"]);
  site.online = false;
  await newer.reload();
  expect(await releasesInUse(newer)).toEqual(["app-3"]);
});

test("a release that is only partly there does not replace the offline copy", async ({ page, site }, info) => {
  await visitOnce(page);
  site.directory = nextRelease("app-2", info.outputPath("2"));
  rmSync(path.join(site.directory, "app-2/svg.js"));
  await checkForUpdate(page);
  site.online = false;
  await page.reload();
  expect(await releasesInUse(page)).toEqual([releaseIn(SITE)]);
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
  expect(site.requests).toEqual([]);
});
