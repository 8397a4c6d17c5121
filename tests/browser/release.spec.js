// A change of release. Each deploy replaces the whole site, as GitHub Pages does, after the real
// `cargo xtask keep-releases` has copied from the live one.
import { execFile } from "node:child_process";
import { cpSync, readFileSync, readdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { promisify } from "node:util";
import { button, count, downloadOf, expectToAdvance } from "./support/playground.js";
import { cachedReleases, checkForUpdate, useEverything, visitOnce } from "./support/hosting.js";
import { expect } from "./support/fixtures.js";
import { test } from "./support/host.js";
import { SITE, XTASK } from "./support/programs.js";

const releasesIn = (site) => readdirSync(site).filter((name) => name.startsWith("app-")).sort();
const [FIRST] = releasesIn(SITE);
const FIGURE = `<highwater-playground lesson="acks-1-crash"></highwater-playground>`;
const DAY = 24 * 60 * 60;

/** A copy of the built site, under another release's name. */
function build(release) {
  const directory = test.info().outputPath(crypto.randomUUID());
  cpSync(SITE, directory, { recursive: true });
  renameSync(path.join(directory, FIRST), path.join(directory, release));
  for (const name of ["index.html", "embed.html", "embed.js", "sw.js"]) {
    const file = path.join(directory, name);
    writeFileSync(file, readFileSync(file, "utf8").replaceAll(FIRST, release));
  }
  return directory;
}

/** Publishes each release in turn, as the Pages workflow does. */
async function deploy(site, ...releases) {
  for (const release of releases) {
    const directory = build(release);
    await promisify(execFile)(XTASK, ["keep-releases", site.url, directory]);
    site.directory = directory;
  }
  site.requests.length = 0;
}

/** The releases whose files the page has loaded. */
async function releasesInUse(page) {
  await expect(count(page, "sent").and(page.locator(":not(#still *)"))).toBeVisible();
  const loaded = await page.evaluate(() => performance.getEntriesByType("resource").map((it) => it.name));
  return [...new Set(loaded.flatMap((url) => url.match(/app-\w+/) ?? []))];
}

test.use({ serviceWorkers: "allow" });

test.beforeEach(({ site }) => {
  site.headers["Cache-Control"] = "max-age=600";
});

// The built sites are large.
test.afterEach(({}, info) => info.status === "passed" && rmSync(info.outputDir, { recursive: true, force: true }));

test("a figure plays on a page whose embed.js is cached from before two deploys", async ({ page, host, site }) => {
  await host.show("An article with no figure.");
  await deploy(site, "app-2", "app-3");
  await expectToAdvance(await host.show(FIGURE));
  expect(site.requests).not.toContain("embed.js");
  expect(site.requests).toContain(`${FIRST}/highwater-web_bg.wasm`);
  expect(await releasesInUse(page)).toEqual([FIRST]);
});

test("a figure plays when it is first scrolled to after two deploys", async ({ host, site }) => {
  const figure = await host.show(`<div style="height: 5000px"></div>${FIGURE}`);
  await deploy(site, "app-2", "app-3");
  await figure.evaluate((element) => element.scrollIntoView());
  await expectToAdvance(figure);
  const late = ["highwater-web_bg.wasm", "style.css", "lessons/acks-1-crash.toml"];
  expect(site.requests).toEqual(expect.arrayContaining(late.map((name) => `${FIRST}/${name}`)));
});

test.describe("with no offline copy", () => {
  test.use({ serviceWorkers: "block" });

  test("an open tab exports, opens a lesson and runs the check after two deploys", async ({ page, site }) => {
    await page.goto("./");
    await expectToAdvance(page);
    await deploy(site, "app-2", "app-3");
    await useEverything(page);
    expect(site.requests).toContain(`${FIRST}/worker/highwater-worker_bg.wasm`);
  });
});

test("the offline copy follows each release, and an open tab keeps its own", async ({ page, context, site }) => {
  // Or the browser's own cache would answer for files that the site has lost.
  site.headers["Cache-Control"] = "no-store";
  await visitOnce(page);
  await deploy(site, "app-2");
  const newer = await context.newPage();
  await newer.goto("./");
  expect(await releasesInUse(newer)).toEqual(["app-2"]);
  await checkForUpdate(newer);

  site.online = false;
  await page.bringToFront();
  await button(page, "Share").click();
  expect(await downloadOf(page, () => button(page, "Export SVG").click())).toContain("<svg");
  await page.keyboard.press("Escape");
  site.online = true;

  await deploy(site, "app-3");
  await checkForUpdate(newer);
  expect(await cachedReleases(newer)).toEqual(["app-2", "app-3"]);
  await useEverything(page);
  expect(site.requests).toContain(`${FIRST}/worker/highwater-worker_bg.wasm`);

  site.online = false;
  await newer.reload();
  expect(await releasesInUse(newer)).toEqual(["app-3"]);
  await newer.goto("embed.html?lesson=acks-1-crash");
  expect(await releasesInUse(newer)).toEqual(["app-3"]);
});

test("the next visit picks up a new release, although the old page may be cached", async ({ page, site }) => {
  await visitOnce(page);
  await deploy(site, "app-2");
  await page.goto("about:blank");
  await page.goto("./");
  expect(await releasesInUse(page)).toEqual(["app-2"]);
});

for (const [fault, spoil] of Object.entries({
  "lacks a file": (site) => rmSync(path.join(site.directory, "app-2/svg.js")),
  "still has the old embed.js": (site) => cpSync(path.join(SITE, "embed.js"), path.join(site.directory, "embed.js")),
})) {
  test(`a release that ${fault} does not replace the offline copy`, async ({ page, site }) => {
    await visitOnce(page);
    await deploy(site, "app-2");
    spoil(site);
    await checkForUpdate(page);
    site.online = false;
    await page.reload();
    expect(await releasesInUse(page)).toEqual([FIRST]);
  });
}

test("a release is copied exactly, and dropped 30 days after it was replaced", async ({ site }) => {
  const wait = (days) => {
    const list = path.join(site.directory, "releases.txt");
    writeFileSync(list, readFileSync(list, "utf8").replace(/^\d+/gm, (time) => time - days * DAY));
  };
  site.compresses = true;
  await deploy(site, "app-2");
  wait(29);
  await deploy(site, "app-3");
  for (const entry of readdirSync(path.join(SITE, FIRST), { recursive: true, withFileTypes: true })) {
    const file = path.relative(SITE, path.join(entry.parentPath, entry.name));
    const read = (top) => readFileSync(path.join(top, file));
    if (entry.isFile()) expect(read(site.directory).equals(read(SITE)), file).toBe(true);
  }
  wait(2);
  await deploy(site, "app-3");
  expect(releasesIn(site.directory)).toEqual(["app-2", "app-3"]);
});

test("a deploy stops if it cannot copy from the live site", async ({ site }) => {
  await deploy(site, "app-2");
  for (const [change, message] of [
    [{ statuses: { "sw.js": 404 } }, `${site.url} has no sw.js`],
    [{ statuses: { "releases.txt": 503 } }, "releases.txt could not be downloaded"],
    [{ statuses: { [`${FIRST}/page.js`]: 404 } }, `${FIRST}/page.js could not be downloaded`],
    [{ pages: { "sw.js": "<h1>Down for maintenance</h1>" } }, "sw.js lists no release"],
    [{ online: false }, "sw.js could not be downloaded"],
  ]) {
    Object.assign(site, { statuses: {}, pages: {} }, change);
    await expect(deploy(site, "app-3")).rejects.toThrow(message);
  }
});
