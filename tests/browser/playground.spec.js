// The simulation behind the page, and how the page takes edits.
import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "./support/fixtures.js";
import * as ui from "./support/playground.js";
import { highwater, ROOT } from "./support/programs.js";

const { button, clock, count, panel, radio, slider } = ui;

for (const folder of ["core", "full"]) {
  test(`wasm and native runs of the ${folder} scenarios have one digest`, async ({ page }) => {
    test.slow();
    await ui.open(page);
    await ui.showEvents(page);
    const directory = path.join(ROOT, "tests/scenarios", folder);
    const names = readdirSync(directory).filter((name) => name.endsWith(".toml"));
    expect(names.length).toBeGreaterThan(5);
    for (const name of names) {
      const file = path.join(directory, name);
      const native = JSON.parse(highwater(["run", file, "--json"]));
      await ui.load(page, readFileSync(file, "utf8"));
      await ui.scrub(page, 1);
      await expect(page.locator("[data-digest]"), name).toHaveText(native.digest);
      await expect(count(page, "lost"), name).toHaveText(String(native.lost));
    }
  });
}

test("a refused edit names its cause and keeps the last good run", async ({ page }) => {
  await ui.openWithLoss(page);
  const lost = await count(page, "lost").textContent();
  const exact = page.getByRole("group", { name: "replication factor" }).getByLabel("Exact value");
  await exact.fill("7");
  await exact.press("Enter");
  await expect(page.getByRole("alert")).toContainText("not possible with 3 brokers");
  await expect(exact).toHaveValue("3");
  await expect(count(page, "lost")).toHaveText(lost);

  await button(page, "File").click();
  const editor = page.getByLabel("Scenario, as TOML or JSON");
  await editor.fill("version = 1\n[cluster]\nbrokres = 3\n");
  await button(page, "Run").click();
  await expect(page.getByRole("alert")).toContainText(/line 3.*Did you mean brokers/);
  await expect(editor).toHaveValue(/brokres/);
  await expect(page.locator(".line-numbers")).toHaveText("1 2 3 4");
  await expect(page.locator(".line-numbers mark")).toHaveText("3");
  await expect(count(page, "lost")).toHaveText(lost);
});

test("a control that conflicts with another moves that one and says so", async ({ page }) => {
  await ui.open(page);
  await slider(page, "brokers").fill("2");
  await expect(page.locator(".notice")).toContainText("replication factor of orders to 2");
  await expect(slider(page, "replication factor")).toHaveValue("2");

  await button(page, "More settings").click();
  await page.getByLabel("enable.idempotence").check();
  await expect(radio(page, "all")).toBeChecked();
  await radio(page, "1").check();
  await expect(page.locator(".notice")).toContainText("idempotence needs acks=all");
  await expect(page.getByLabel("enable.idempotence")).not.toBeChecked();
});

test("an open-ended run grows as it plays, and one with an end says so", async ({ page }) => {
  await ui.open(page);
  await ui.scrub(page, 1);
  await button(page, "Play").click();
  await page.getByLabel("Speed").selectOption("1×");
  await expect(clock(page)).toHaveText(/00:4[1-9]/);

  await ui.load(page, readFileSync(path.join(ROOT, "tests/scenarios/core/healthy.toml"), "utf8"));
  await ui.scrub(page, 1);
  await expect(button(page, "Replay")).toBeVisible();
  await button(page, "Run longer").click();
  await expect(button(page, "Pause")).toBeVisible();
});

test("markup in names stays text", async ({ page }) => {
  const name = "<img src=x onerror=alert(1)>";
  await ui.open(page);
  const text = await ui.scenarioText(page);
  const renamed = text.replace("checkout", name).replace('"billing"', '"<b id=bold>"');
  await ui.load(page, renamed.replace(/racks = .*/, 'racks = ["<hr>", "<hr>", "c"]'));
  await ui.scrub(page, 0.2);
  await button(page, `Crash ${name}`).click();
  await page.locator(".log .cell").first().click();
  await expect(panel(page, "inspector")).toContainText(name);
  await ui.showEvents(page);
  await expect(panel(page, "events")).toContainText(name);
  await expect(button(page, "More for Rack <hr>")).toHaveText("Rack <hr>");
  await expect(panel(page, "cluster")).toContainText("<b id=bold>");
  await expect(page.locator("img, #bold, hr")).toHaveCount(0);
});
