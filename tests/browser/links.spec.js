// Links, addresses, reload, and back and forward.
import { button, clock, count, expectToAdvance, frames, radio } from "./support/playground.js";
import { MARKUP, SCENARIO, fragmentOf, nativeReport } from "./support/scenarios.js";
import { expect, test } from "./support/fixtures.js";

const counts = (page) => page.locator("[data-count]").allTextContents();
const pageLink = (page, name) => page.getByRole("navigation").getByRole("link", { name });
const goToFragment = (page, fragment) => page.evaluate((it) => (location.hash = it), fragment);

/** Makes two edits to the opening scenario, and pauses some way after them. */
async function work(page) {
  await page.goto("./");
  await expect(count(page, "acked")).not.toHaveText("0");
  await button(page, "Crash broker 1").click();
  await radio(page, "0").check();
  await expectToAdvance(page);
  await button(page, "Pause").click();
  await expect(button(page, "Play")).toBeVisible();
  await frames(page);
  return { time: await clock(page).textContent(), counts: await counts(page) };
}

async function expectWork(page, before) {
  await expect(clock(page)).toHaveText(before.time);
  await expect(page.locator("[data-count]")).toHaveText(before.counts);
  await expect(radio(page, "0")).toBeChecked();
  await expect(button(page, "Start broker 1")).toBeVisible();
  await expect(button(page, "Play")).toBeVisible();
}

test("Share gives a short link that opens on the same moment", async ({ page, context, browser }) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  const before = await work(page);
  await button(page, "Share").click();
  await button(page, "Copy link").click();
  await expect(page.getByRole("dialog")).toContainText("Copied.");
  const link = await page.evaluate(() => navigator.clipboard.readText());
  expect(link).toMatch(/#v1\.[\w-]+$/);
  expect(link.length).toBeLessThan(2000);

  const colleague = await browser.newPage();
  await colleague.goto(link);
  await expectWork(colleague, before);
  await colleague.close();
});

test("the run stands still while Share is open, then plays on", async ({ page }) => {
  await page.goto("./");
  await button(page, "Share").click();
  await expect(page.getByRole("dialog")).toBeVisible();
  const time = await clock(page).textContent();
  await frames(page);
  await expect(clock(page)).toHaveText(time);
  await page.keyboard.press("Escape");
  await expectToAdvance(page);
});

test("a link from the CLI opens on its moment, with the CLI's numbers", async ({ page }) => {
  await page.goto(fragmentOf(SCENARIO, "60s"));
  const report = nativeReport(SCENARIO);
  for (const field of ["sent", "acked", "lost"]) {
    await expect(count(page, field)).toHaveText(String(report[field]));
  }
  await goToFragment(page, fragmentOf(SCENARIO, "12300ms"));
  await expect(clock(page)).toHaveText("00:12.3");
  await expect(count(page, "sent")).toHaveText("25");
});

test("reload restores the work, and so does a later visit", async ({ page, context }) => {
  const before = await work(page);
  await page.reload();
  await expectWork(page, before);

  const later = await context.newPage();
  await later.goto("./");
  await expect(later.getByText("This is your work from last time.")).toBeVisible();
  await expect(radio(later, "0")).toBeChecked();
  await later.getByRole("link", { name: "Start afresh" }).click();
  await expect(radio(later, "1")).toBeChecked();
  await expect(button(later, "Crash broker 1")).toBeVisible();
});

test("back and forward return to what each entry showed", async ({ page }) => {
  const before = await work(page);
  await goToFragment(page, fragmentOf(SCENARIO, "40s"));
  await expect(clock(page)).toHaveText("00:40.0");
  await radio(page, "all").check();
  // The address would no longer bring back what is on show.
  await expect(page).toHaveURL(/#\/work\/\d+$/);
  await pageLink(page, "Lessons").click();
  await expect(pageLink(page, "Lessons")).toHaveAttribute("aria-current", "page");

  await page.goBack();
  await expect(clock(page)).toHaveText("00:40.0");
  await expect(radio(page, "all")).toBeChecked();
  await page.goBack();
  await expectWork(page, before);
  await page.goForward();
  await expect(radio(page, "all")).toBeChecked();
});

test("the work is still there after a look at another page", async ({ page }) => {
  const before = await work(page);
  await pageLink(page, "Check my config").click();
  await expect(clock(page)).toHaveCount(0);
  await pageLink(page, "Playground").click();
  await expectWork(page, before);
});

test("a lesson has a stable address, and keeps the learner's edits on reload", async ({ page }) => {
  await page.goto("#/lessons/cut-off-leader");
  const title = page.getByRole("heading", { name: "The cut-off leader" });
  await expect(title).toBeVisible();
  await radio(page, "0").check();
  await page.reload();
  await expect(title).toBeVisible();
  await expect(radio(page, "0")).toBeChecked();
  await expect(page).toHaveURL(/#\/lessons\/cut-off-leader$/);
});

test("a bad address says what is wrong and keeps the work", async ({ page }) => {
  const before = await work(page);
  const good = fragmentOf(SCENARIO, "1s");
  for (const [fragment, complaint] of [
    [good.slice(0, -9), "damaged or cut short"],
    [good.replace("#v1.", "#v9."), "newer Highwater"],
    [good + "A".repeat(300_000), "characters"],
    ["#/nowhere", "no page at this address"],
    [`#${MARKUP}`, "damaged"],
  ]) {
    await goToFragment(page, fragment);
    await expect(page.getByRole("alert")).toContainText(complaint);
    await expectWork(page, before);
  }
  await page.reload();
  await expect(page.getByRole("alert")).toContainText("damaged");
  await expectWork(page, before);
});
