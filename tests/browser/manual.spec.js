// The manual as the site publishes it. hosting.spec.js searches it, with the network off.
import { readFileSync, readdirSync } from "node:fs";
import path from "node:path";
import { expect, test } from "./support/fixtures.js";
import { PHONE } from "./support/playground.js";
import { ROOT, SITE } from "./support/programs.js";

const PAGES = readdirSync(path.join(ROOT, "docs")).filter((name) => name.endsWith(".md") && name !== "SUMMARY.md");

test("every page is published and fits a phone, its figures load, and its links lead somewhere", async ({ page, site }) => {
  test.slow();
  await page.setViewportSize(PHONE);
  const examples = readdirSync(path.join(SITE, "manual/examples"));
  const [places, links] = [new Set(examples.map((name) => `${site.url}manual/examples/${name}`)), []];
  for (const name of PAGES) {
    const url = `${site.url}manual/${name.replace(/md$/, "html")}`;
    expect((await page.goto(url)).ok(), `${name} is in SUMMARY.md`).toBe(true);
    const ids = await page.locator("main [id]").evaluateAll((all) => all.map((it) => it.id));
    for (const place of [url, ...ids.map((id) => `${url}#${id}`)]) places.add(place);
    const addresses = await page.locator("main a[href]").evaluateAll((all) => all.map((it) => it.href));
    links.push(...addresses.filter((it) => it.startsWith(site.origin)).map((to) => ({ from: name, to })));

    const written = readFileSync(path.join(ROOT, "docs", name), "utf8").replace(/^```[^]*?^```/gm, "");
    const runs = await page.locator("highwater-playground").evaluateAll((all) => Promise.all(all.map((it) => it.state())));
    expect(runs, name).toHaveLength(written.match(/^<highwater-playground/gm)?.length ?? 0);
    expect.soft(await page.evaluate(() => document.documentElement.scrollWidth), name).toBe(PHONE.width);
  }
  expect(links.length).toBeGreaterThan(PAGES.length);
  expect(links.filter(({ to }) => !places.has(to))).toEqual([]);
});
