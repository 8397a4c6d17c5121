import { readFileSync } from "node:fs";
import AxeBuilder from "@axe-core/playwright";
import { test, expect } from "./support/fixtures.js";
import { button, count, radio, scrub, slider } from "./support/playground.js";

const ENTRIES = readFileSync(new URL("../../static/lessons/index.txt", import.meta.url), "utf8")
  .split("\n")
  .filter((line) => line.includes("\t"))
  .map((line) => line.split("\t"));

const guide = (page) => page.getByRole("region", { name: "Guide" });
const steps = (page) => page.getByRole("list", { name: "What happens" }).getByRole("button");
const lost = (page) => count(page, "lost");

test("a lesson narrates its run, and one click fixes it", async ({ page }) => {
  await page.goto("./");
  await page.getByRole("link", { name: "Lessons" }).click();
  await page.getByRole("link", { name: /The cut-off leader/ }).click();
  await expect(guide(page)).not.toContainText("Takeaway");

  await steps(page).last().click();
  await expect(steps(page).last()).toHaveAttribute("aria-current", "step");
  const [, told] = (await steps(page).last().innerText()).match(/lost: ([1-9]\d*) records/);
  await expect(lost(page)).toHaveText(told);
  await expect(guide(page)).toContainText("Myth refuted");
  const columns = guide(page).getByRole("columnheader");
  await expect(columns).toHaveText(["At the end", "This model", /Real Kafka 4\./]);
  const evidence = guide(page).getByRole("row", { name: /^lost/ }).getByRole("cell");
  await expect(evidence).toHaveText([told, /^[1-9]/]);
  await guide(page).getByText("Some timers are shorter").click();
  await expect(guide(page).getByText("is 4 s (default 9 s)")).toBeVisible();

  await button(page, "Apply the fix").click();
  await expect(lost(page)).toHaveText("0");
  await expect(steps(page).last()).toContainText("Lost: 0.");
  await button(page, "Side by side").click();
  await expect(page.locator('[data-baseline-count="lost"]')).toHaveText(told);
  await expect(lost(page)).toHaveText("0");
});

test("the narration follows the playhead, by keyboard alone", async ({ page }) => {
  await page.goto("./#/lessons/acks-1-crash");
  await expect(steps(page).first()).toHaveAttribute("aria-current", "step");
  await steps(page).first().focus();
  for (let step = 1; step < (await steps(page).count()); step++) {
    await page.keyboard.press("Tab");
    await page.keyboard.press("Enter");
    await expect(steps(page).nth(step)).toHaveAttribute("aria-current", "step");
  }
  await expect(lost(page)).not.toHaveText("0");
  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  await expect(lost(page)).toHaveText("0");
  await expect(button(page, "Remove the fix")).toBeFocused();
});

test("the narration steps aside for a run that it does not describe", async ({ page }) => {
  await page.goto("./#/lessons/cut-off-leader");
  await radio(page, "all").check();
  await expect(button(page, "Remove the fix")).toBeVisible();
  await radio(page, "0").check();
  await expect(steps(page)).toHaveCount(0);
  await button(page, "Back to the lesson").click();
  await expect(radio(page, "1")).toBeChecked();
  await expect(button(page, "Apply the fix")).toBeVisible();
});

test("a challenge is judged as it is played", async ({ page }) => {
  await page.goto("./#/lessons/challenge-producer");
  const status = guide(page).getByRole("status");
  await expect(status).toContainText("Not yet");
  await radio(page, "all").check();
  await expect(guide(page)).toContainText("Moves: 1 of 2");
  await expect(status).toContainText("Not yet");
  await slider(page, "delivery.timeout.ms").press("End");
  await expect(status).toContainText("Solved");

  await button(page, "Crash broker 3").click();
  await expect(status).toContainText("Against the rules");
  await button(page, "Start again").click();
  await expect(guide(page)).toContainText("Moves: 0 of 2");
});

test("a challenge can be won with a fault from a broker's menu", async ({ page }) => {
  await page.goto("./#/lessons/challenge-cut");
  await button(page, "Pause").click();
  await scrub(page, 0.1);
  await button(page, "More for broker 1").click();
  await page.getByLabel("Links to").selectOption({ label: "brokers and controller" });
  await button(page.getByRole("dialog"), "Cut").click();
  await expect(guide(page).getByRole("status")).toContainText("Solved");

  await page.reload();
  await expect(guide(page).getByRole("status")).toContainText("Solved");
});

test("every lesson opens and can be fixed, and every challenge solved", async ({ page }) => {
  test.slow();
  await page.goto(`./#/lessons/${ENTRIES[0][0]}`);
  for (const [place, [id, title]] of ENTRIES.entries()) {
    if (place > 0) await page.getByRole("link", { name: `Next: ${title}` }).click();
    await expect(guide(page).getByRole("heading")).toHaveText(title);
    const isChallenge = id.startsWith("challenge-");
    await button(page, isChallenge ? "Show a solution" : "Apply the fix").click();
    await expect(guide(page)).toContainText(isChallenge ? "Solved" : "Takeaway");
  }
});

test("an unknown lesson says so, as text", async ({ page }) => {
  await page.goto("./#/lessons/<b>nope");
  await expect(page.getByRole("alert")).toContainText("There is no lesson called");
  await expect(page.getByRole("main").getByRole("listitem")).toHaveCount(ENTRIES.length);
});

test.describe("without the service worker's copy", () => {
  test.use({ serviceWorkers: "block" });

  test("a lesson that fails to arrive can be tried again", async ({ page, allowed }) => {
    allowed.errors.push(/Failed to load resource/);
    await page.route("**/racks.toml", (route) => route.abort(), { times: 1 });
    await page.goto("./#/lessons/racks");
    await expect(page.getByRole("alert")).toContainText("could not be loaded");
    await button(page, "Try again").click();
    await expect(guide(page).getByRole("heading")).toHaveText("Three replicas, one rack");
  });
});

for (const colorScheme of ["light", "dark"]) {
  test(`the list and the guide are accessible and fit a phone, ${colorScheme}`, async ({ page }) => {
    await page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
    await page.setViewportSize({ width: 390, height: 844 });
    for (const [address, part, ready] of [
      ["lessons", ".course", "Challenges"],
      ["lessons/commit-before", ".guide", "Real Kafka"],
      ["lessons/challenge-cut", ".guide", "Not yet"],
    ]) {
      await page.goto(`./#/${address}`);
      if (ready === "Real Kafka") await steps(page).last().click();
      await expect(page.locator(part)).toContainText(ready);
      // Preloading would fetch the style sheet's imports from the wrong folder.
      const axe = new AxeBuilder({ page }).options({ preload: false });
      const { violations } = await axe.include(part).analyze();
      expect(violations.map((violation) => violation.id)).toEqual([]);
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
    }
  });
}
