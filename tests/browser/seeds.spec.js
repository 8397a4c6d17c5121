// The scenario on 30 seeds: the ranges, the best and the worst run, and the worker behind them.
import { pathToFileURL } from "node:url";
import { expect, test } from "./support/fixtures.js";
import * as ui from "./support/playground.js";
import { SITE, highwater } from "./support/programs.js";

const { button, count, radio } = ui;
const ranges = (page) => page.getByRole("group", { name: "Other seeds" });
const SLOWLY = { timeout: 120_000 };

async function runSeeds(page) {
  if (page.viewportSize().width === ui.PHONE.width) await page.locator(".fold summary").click();
  await button(page, "Run 30 seeds").click();
}

for (const viewport of [ui.LAPTOP, ui.PHONE]) {
  test(`at ${viewport.width} px, the ranges are the command's, and lead to the worst run`, async ({ page }) => {
    test.slow();
    await page.setViewportSize(viewport);
    await ui.openWithLoss(page);
    const scenario = await ui.scenarioText(page);
    const { lost, seeds } = JSON.parse(highwater(["run", "-", "--json", "--seeds", "30"], scenario));
    const { min, max } = seeds.ranges.lost;

    await runSeeds(page);
    await expect(ranges(page)).toContainText(`Lost ${lost} here; ${min} to ${max} over 30 runs`, SLOWLY);
    await expect(ranges(page)).toContainText(`harm in ${seeds.harmed} of 30 runs`);
    await expect(page.locator(".unfolded")).toBeHidden();
    const evidence = [ranges(page), ui.pins(page), button(page, "Start broker 1")];
    if (viewport === ui.LAPTOP) evidence.push(radio(page, "1"), page.locator('[data-mark="committed"]'));
    for (const it of evidence) await expect(it).toBeInViewport({ ratio: 0.99 });

    await button(page, "Worst run").click();
    await expect(ranges(page)).toContainText(`Lost ${max} here`);
    await expect(count(page, "lost")).toHaveText(String(max));
    expect(await ui.scenarioText(page)).toContain(`seed = ${seeds.worst}\n`);
    await button(page, "Best run").click();
    await expect(ranges(page)).toContainText(`Lost ${min} here`);
    await page.keyboard.press("Control+z");
    await expect(button(page, "Worst run")).toHaveAttribute("aria-pressed", "true");

    await radio(page, "all").check();
    await expect(ranges(page)).toBeHidden();
  });
}

test("the page plays on during long runs, and cancelling ends the worker", async ({ page }) => {
  await ui.open(page);
  await ui.load(page, (await ui.scenarioText(page)).replace('"40s"', '"10m"'));
  await runSeeds(page);
  await expect(ranges(page)).toContainText(/[1-9]\d* of 30 runs are done/, SLOWLY);
  await button(page, "Play").click();
  await ui.expectToAdvance(page);
  await button(page, "Cancel").click();
  await expect(ranges(page)).toBeHidden();
  await expect.poll(() => page.workers().length).toBe(0);
});

test("a browser that refuses workers is told what to do instead", async ({ page }) => {
  await page.addInitScript(() => delete window.Worker);
  await ui.open(page);
  await runSeeds(page);
  await expect(ranges(page)).toContainText("highwater run --seeds 30");
});

test("it works in highwater.html, from disk", async ({ page }) => {
  test.slow();
  await page.goto(pathToFileURL(`${SITE}/highwater.html`).href);
  await button(page, "Pause").click();
  await runSeeds(page);
  await expect(ranges(page)).toContainText("No record came to harm in 30 runs.", SLOWLY);
});
