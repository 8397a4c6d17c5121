// The drills of the "Check my config" page: can we roll the cluster, or lose a zone, and for how long are we down?
import { readFileSync } from "node:fs";
import { SEARCH, check, expectAccessible, finding, finished, guarantee, headline, openCheck, press } from "./support/check.js";
import { test, expect } from "./support/fixtures.js";
import { LAPTOP, PHONE, button, radio } from "./support/playground.js";

const sample = (name) => readFileSync(new URL(`../../crates/check/tests/cases/${name}`, import.meta.url), "utf8");
const drills = (page) => page.getByRole("region", { name: "Drills" });
const outcome = (page, name) => guarantee(page, name).locator("[data-outcome]");
const downtime = (page, name) => guarantee(page, name).locator("[data-downtime]");

test.beforeEach(() => test.setTimeout(2 * SEARCH.timeout));

test("pasted files give each drill's downtime, and a limit makes it a requirement", async ({ page }) => {
  await page.setViewportSize(LAPTOP);
  await openCheck(page);
  await check(page, sample("sound-strimzi.yaml"));
  for (const name of ["no_failed_writes", "survives_zone_outage", "survives_rolling_restart", "survives_zone_outage_in_roll"]) {
    await expect(outcome(page, name)).toHaveText("none found");
    await expect(downtime(page, name)).toHaveText(/^down [\d.]+ s$|^no downtime$/);
  }
  await expect(downtime(page, "survives_rolling_restart")).toBeInViewport();
  await expectAccessible(page);

  const play = button(guarantee(page, "survives_zone_outage"), "Play the worst run");
  await play.click();
  await expect(page.getByRole("heading", { name: "Zone outage" })).toBeVisible();
  await page.goBack();
  await expect(play).toBeFocused();

  await page.getByLabel("Downtime allowed").selectOption("5 s");
  await expect(outcome(page, "survives_zone_outage")).toHaveText("broken", SEARCH);
  await finished(page);
  await expect(guarantee(page, "survives_zone_outage")).toContainText("over the limit of 5 s");
  await expect(outcome(page, "survives_rolling_restart")).toHaveText("none found");
  await expect(page.getByLabel("Most downtime")).toHaveValue("5 s");
});

test("a broken drill names the partition and says what would mend it, on a phone", async ({ page }) => {
  await page.setViewportSize(PHONE);
  await openCheck(page);
  await check(page, sample("one-skewed-partition.toml"));
  await press(page, "Drills");
  await expect(drills(page)).toBeFocused();
  await expect(guarantee(page, "survives_zone_outage")).toContainText("partition 3 of payments");
  await outcome(page, "survives_zone_outage").click();
  const card = finding(page, "survives_zone_outage");
  await expect(card).toContainText("Reassign");
  await expect(button(card, "Play the failure")).toBeVisible();
  expect(await page.evaluate(() => document.documentElement.scrollWidth - innerWidth)).toBe(0);
});

test("with no zones given, a click supplies them", async ({ page }) => {
  await openCheck(page);
  await check(page, "acks=all\nreplication.factor=3\nmin.insync.replicas=2");
  await expect(outcome(page, "survives_zone_outage")).toHaveText("not judged");
  await press(drills(page), "a,b,c");
  await expect(outcome(page, "survives_zone_outage")).toHaveText("none found", SEARCH);
});

test("the playground's scenario is checked with a click", async ({ page }) => {
  await page.goto("./");
  await expect(button(page, "Share")).toBeVisible();
  await page.getByRole("link", { name: /^Check/ }).first().click();
  await radio(page, "1").check();
  await press(page, "Check the playground's scenario");
  await finished(page);
  await expect(headline(page)).toBeVisible();
  await expect(page.getByRole("list", { name: "What was read" })).toContainText("1 scenario");
  await expect(downtime(page, "survives_rolling_restart")).toBeVisible();
});
