// An operator's questions, answered by clicks: a roll, a lost zone, and an incident retold.
import { expectAccessible } from "./support/check.js";
import { expect, test } from "./support/fixtures.js";
import * as ui from "./support/playground.js";

const { button, count, panel, SOME } = ui;
const mark = (page, name) => page.locator(`[data-mark="${name}"]`);

async function operate(page, item) {
  await page.getByRole("button", { name: /^Operate/ }).click();
  await button(page.getByRole("dialog"), item).click();
}

async function type(field, text) {
  await field.fill(text);
  await field.press("Enter");
}

test("a roll shows whose turn it is, and how long it took", async ({ page }) => {
  await page.setViewportSize(ui.LAPTOP);
  await ui.open(page);
  await expect(mark(page, "outage")).toHaveCount(0);
  await ui.radio(page, "all").check();
  await ui.scrub(page, 0.2);
  await operate(page, "Rolling restart");
  await ui.scrub(page, 0.1);
  const band = page.getByRole("group", { name: "Rolling restart" });
  await expect(band).toContainText("0 of 3 doneBroker 1 is down");
  await expect(band).toBeInViewport({ ratio: 1 });
  await expect(page.locator(".node", { has: mark(page, "roll") })).toContainText("Broker 1");

  await ui.pins(page).click();
  await page.getByLabel("Wait until it").selectOption("has started");
  await page.keyboard.press("Escape");
  expect(await ui.scenarioText(page)).toMatch(/do = "roll"[^]*wait = "started"/);
  await button(page, "Undo").click();
  await ui.scrub(page, 0.5);
  await expect(band).toContainText("3 of 3 done");
  await expect(count(page, "lost")).toHaveText("0");
  await operate(page, "Outages");
  await expect(panel(page, "outages")).toContainText(/The rolling restart ran for \d+ s/);
});

for (const viewport of [ui.LAPTOP, ui.PHONE]) {
  test(`at ${viewport.width} px, a zone is lost and the page says for how long writes stop`, async ({ page }) => {
    await page.setViewportSize(viewport);
    await ui.open(page);
    await ui.scrub(page, 0.2);
    await operate(page, "Run 3 controllers");
    await operate(page, "Power off rack a");
    await ui.scrub(page, 0.7);
    await expect(page.locator(".voter.down")).toContainText("Controller 1");
    await expect(page.locator(".voter.leader")).toContainText("active");
    const total = page.locator('[data-total="writes"]');
    await expect(total).toHaveText(/^\d\d s$/);
    const length = await total.textContent();
    await total.click();
    await expect(panel(page, "outages")).toContainText(`Writes${length}`);
    await expectAccessible(page);

    await button(page, "Crash controller 2").click();
    await expect(mark(page, "quorum")).toHaveText("no majority");
    await page.getByRole("img", { name: /^orders\/0 took no writes for/ }).first().click();
    await expect(ui.clock(page)).toHaveText(/^00:08\.0/);
  });
}

test("a partition is moved, and a disk is filled and freed", async ({ page }) => {
  await ui.open(page);
  await ui.slider(page, "brokers").fill("4");
  await ui.scrub(page, 0.2);
  await ui.pick(page, "broker 4", "Fill the disk");
  await expect(page.locator(".node", { hasText: "Broker 4" })).toContainText("disk full");
  await button(page, "More for orders/0").click();
  await page.getByRole("checkbox", { name: "Broker 3" }).uncheck();
  await page.getByRole("checkbox", { name: "Broker 4" }).check();
  await button(page, "Move its replicas").click();
  await ui.scrub(page, 0.3);
  await expect(page.locator(".line", { has: mark(page, "adding") })).toContainText("Broker 4");
  await expect(page.locator(".line", { has: mark(page, "removing") })).toContainText("Broker 3");
  await ui.pick(page, "broker 4", "Free the disk");
  await ui.scrub(page, 0.9);
  await expect(mark(page, "isr")).toContainText("1, 2, 4");
});

test("compaction leaves gaps, and a key can be deleted", async ({ page }) => {
  await ui.open(page);
  await button(page, "More settings").click();
  await page.getByRole("combobox", { name: "cleanup.policy" }).selectOption("compact");
  await type(page.getByRole("group", { name: "segment.ms" }).getByLabel("Exact value"), "1s");
  await ui.scrub(page, 0.2);
  await ui.pick(page, "checkout", "Delete a key");
  await ui.scrub(page, 0.9);
  await expect(count(page, "compacted")).toHaveText(SOME);
  await expect(page.locator(".log .cell.compacted.tombstone").first()).toBeVisible();
});

test("an incident has clock times and notes, and its charts can be saved", async ({ page }) => {
  await ui.open(page);
  await button(page, "More settings").click();
  await type(page.getByRole("textbox", { name: "clock at the start" }), "14:02:00");
  await ui.scrub(page, 0.2);
  await expect(ui.clock(page)).toHaveText(/^14:02:08\.0/);
  await ui.pick(page, "billing-1", "Slow the handler");
  await ui.pins(page).click();
  await type(page.getByLabel("At", { exact: true }), "14:02:06");
  await type(page.getByLabel("Note"), "<b>Slow</b> database");
  await page.keyboard.press("Escape");
  await expect(page.locator(".pin text")).toHaveText("<b>Slow</b> database");
  await ui.showEvents(page);
  await expect(panel(page, "events")).toContainText(/14:02:06\.000billing-1 now takes 50 ms.*<b>Slow<\/b> database/);

  await button(page, "Charts").click();
  const csv = await ui.downloadOf(page, () => page.getByRole("link", { name: "Download the charts as CSV" }).click());
  expect(csv).toContain("billing");
  expect(csv).toContain("14:02:40");
});
