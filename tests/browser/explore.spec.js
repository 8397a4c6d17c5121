// Time travel, a record's story, Compare, every kind of event, all settings, files, charts.
import { readFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "./support/fixtures.js";
import * as ui from "./support/playground.js";
import { highwater, ROOT } from "./support/programs.js";
import { LARGE } from "./support/scenarios.js";

const { button, clock, count, panel, pins, radio, slider, SOME } = ui;

test("the playhead scrubs, steps and jumps, and the same moment looks the same", async ({ page }) => {
  await ui.openWithLoss(page);
  const picture = await panel(page, "logs").innerText();
  await ui.scrub(page, 0.1);
  await expect(count(page, "lost")).toHaveText("0");
  await expect(button(page, "Crash broker 1")).toBeVisible();
  await button(page, "Step forward").click();
  await expect(clock(page)).toHaveText("00:04.015");
  await button(page, "Step back").click();
  await expect(clock(page)).toHaveText("00:04.000");

  await ui.scrub(page, 0.19);
  await button(page, "Next event").click();
  await expect(clock(page)).toHaveText("00:08.000");
  await expect(button(page, "Start broker 1")).toBeVisible();
  await ui.scrub(page, 0.5);
  expect(await panel(page, "logs").innerText()).toBe(picture);
  await expect(page.locator(".point.bad")).toHaveCount(1);
});

test("a fault is dragged, retimed and deleted, with undo and redo", async ({ page }) => {
  await ui.openWithLoss(page);
  const pin = await pins(page).boundingBox();
  const track = await slider(page, "Playhead").boundingBox();
  await page.mouse.move(pin.x + pin.width / 2, pin.y + pin.height / 2);
  await page.mouse.down();
  await page.mouse.move(track.x + track.width * 0.8, pin.y, { steps: 5 });
  await page.mouse.up();
  await expect(pins(page)).toHaveAccessibleName(/Broker 1 crashes at 3\d\.\d s/);
  await expect(count(page, "lost")).toHaveText("0");

  await button(page, "Undo").click();
  await expect(pins(page), "a drag is one step").toHaveAccessibleName(/at 8\.0 s/);
  await pins(page).click();
  await page.getByLabel("For", { exact: true }).fill("11s");
  await page.keyboard.press("Enter");
  await expect(button(page, "Crash broker 1")).toBeAttached();
  await button(page, "Delete").click();
  await expect(pins(page)).toHaveCount(0);
  await expect(count(page, "lost")).toHaveText("0");
  await button(page, "Undo").click();
  await expect(count(page, "lost")).toHaveText(SOME);
  await button(page, "Redo").click();
  await expect(pins(page)).toHaveCount(0);
});

test("a pin takes seconds and clock times, and says when it lengthens the run", async ({ page }) => {
  await ui.openWithLoss(page);
  await pins(page).click();
  for (const [typed, time] of [["25", "25.0 s"], ["00:26.0", "26.0 s"], ["500s", "500.0 s"]]) {
    await page.getByLabel("At", { exact: true }).fill(typed);
    await page.keyboard.press("Enter");
    await expect(pins(page)).toHaveAttribute("aria-label", new RegExp(`at ${time}`));
  }
  await expect(page.locator(".notice")).toContainText("The run now ends at 09:20");
});

test("a count lists its records, and a record tells its story and its cure", async ({ page }) => {
  await ui.openWithLoss(page);
  const lost = Number(await count(page, "lost").textContent());
  await count(page, "lost").click();
  const inspector = panel(page, "inspector");
  await expect(inspector.locator(".record")).toHaveCount(lost);
  await inspector.locator(".record").first().click();
  await expect(inspector).toContainText("Acknowledged, then lost");
  await expect(inspector).toContainText("Broker 1");
  await expect(page.locator(".cell.selected").first()).toBeVisible();
  await expect(inspector).toContainText("acks=all");
  await button(inspector, "Apply").click();
  await expect(radio(page, "all")).toBeChecked();
  await expect(count(page, "lost")).toHaveText("0");
  await expect(inspector).not.toContainText("then lost");
});

test("Compare shows two runs of the same faults on one playhead", async ({ page }) => {
  await ui.openWithLoss(page);
  await button(page, "Compare side by side").click();
  const comparison = panel(page, "compare");
  const baseline = (field) => page.locator(`[data-baseline-count="${field}"]`);
  await expect(comparison.getByRole("row").first()).toContainText(/lost.*slowest ack.*unavailable.*failed.*acks/);
  await expect(comparison.getByRole("row", { name: /^A [1-9].* 1 false$/ })).toBeVisible();
  await expect(comparison.getByRole("row", { name: /^B 0 .* all true$/ })).toBeVisible();
  await expect(baseline("lost")).toHaveText(SOME);
  await expect(count(page, "lost")).toHaveText("0");

  await button(page, "Crash broker 3").click();
  await expect(page.locator(".baseline .node.down")).toHaveCount(2);
  await ui.scrub(page, 0.1);
  await expect(baseline("lost")).toHaveText("0");
  await expect(baseline("sent")).toHaveText(await count(page, "sent").textContent());
  await button(page, "Stop comparing").click();
  await expect(baseline("lost")).toHaveCount(0);
});

test("every kind of event is done on the thing itself, and runs natively", async ({ page }) => {
  await ui.open(page);
  await button(page, "More settings").click();
  await slider(page, "racks").fill("2");
  await ui.scrub(page, 0.2);
  const steps = [
    ["broker 3", "Stop", "stop"],
    ["broker 2", "Pause", "pause"],
    ["broker 2", "Resume", "resume"],
    ["broker 2", "Wipe", "wipe"],
    ["broker 2", "Start", "start"],
    ["Rack b", "Power off", "power_off"],
    ["checkout", "Slow", "slow"],
    ["checkout", "Heal", "heal"],
    ["billing-1", "Poison", "poison"],
    ["controller", "Cut", "cut"],
    ["orders/0", "Add a partition", "add_partitions"],
    ["orders/0", "Elect preferred leaders", "elect"],
    ["orders/0", "Crash its leader", "crash"],
  ];
  for (const [owner, item] of steps) {
    await ui.pick(page, owner, item);
    await button(page, "Step forward").click();
  }
  await expect(button(page, "Link between the controller and Broker 2: cut")).toBeAttached();
  await button(page, "Link between Broker 2 and checkout").press("Enter");
  await button(page, "Drop replies").click();

  await button(page, "All settings").click();
  await page.getByRole("radio", { name: /From now/ }).check();
  await radio(page.getByRole("dialog"), "all").check();
  await page.keyboard.press("Escape");
  await expect(panel(page, "cluster")).toContainText("acks=all");
  await expect(radio(page, "1"), "the run still starts with acks=1").toBeChecked();

  const text = await ui.scenarioText(page);
  const done = [...text.matchAll(/^do = "(\w+)"/gm)].map((match) => match[1]);
  expect(done).toEqual([...steps.map((step) => step[2]), "drop_replies", "set"]);
  expect(JSON.parse(highwater(["run", "-", "--json"], text)).sent).toBeGreaterThan(0);
});

test("one broker or rack is reconfigured, and the others keep their settings", async ({ page }) => {
  const dialog = page.getByRole("dialog");
  const limit = dialog.getByRole("group", { name: "message.max.bytes" }).getByLabel("Exact value");
  const refuseRecordsOn = async (owner) => {
    await ui.scrub(page, 0.2);
    await ui.pick(page, owner, "Reconfigure");
    await limit.fill("10");
    await page.keyboard.press("Enter");
    await expect(limit).toHaveValue("10 B");
    await page.keyboard.press("Escape");
    await ui.scrub(page, 0.5);
  };
  await ui.open(page);
  await button(page, "More settings").click();
  await slider(page, "racks").fill("2");

  await refuseRecordsOn("broker 2");
  await expect(pins(page)).toHaveAccessibleName("Broker 2: message.max.bytes=10 at 8.0 s");
  await expect(count(page, "failed"), "a follower takes what the leader took").toHaveText("0");
  await button(page, "All settings").click();
  await page.getByRole("radio", { name: /From now/ }).check();
  await page.getByLabel("Search settings").fill("message.max.bytes");
  await expect(limit, "the cluster keeps its limit").not.toHaveValue("10 B");
  await page.keyboard.press("Tab");
  await page.keyboard.press("Escape");

  await refuseRecordsOn("Rack a");
  await expect(count(page, "failed"), "the leader is in rack a").toHaveText(SOME);
});

test("clients and topics are added and removed", async ({ page }) => {
  await ui.open(page);
  await ui.scrub(page, 0.3);
  for (const item of ["Topic", "Producer to topic-1", "Consumer of topic-1", "Member of billing"]) {
    await button(page, "Add a client, topic or broker").click();
    await button(page, item).click();
  }
  await expect(page.locator(".node:is(.producer, .consumer)")).toHaveCount(5);
  await expect(panel(page, "cluster")).toContainText("idle: no partitions");
  await expect(panel(page, "logs")).toContainText("topic-1/0");
  await ui.pick(page, "billing-2", "Remove");
  await page.getByRole("button", { name: /^topic-1\/0/ }).click();
  await ui.pick(page, "topic-1/0", "Remove");
  await expect(page.locator(".notice")).toContainText("clients of topic-1 were removed");
  await expect(page.locator(".node:is(.producer, .consumer)")).toHaveCount(2);
});

test("all settings can be searched, typed into and put back to their default", async ({ page }) => {
  await ui.open(page);
  await ui.scrub(page, 0.2);
  await button(page, "Crash broker 1").click();
  await ui.scrub(page, 0.33);
  await expect(count(page, "lost"), "the session has not run out").toHaveText("0");

  await button(page, "All settings").click();
  await page.getByLabel("Search settings").fill("broker.session");
  const knob = page.getByRole("dialog").getByRole("group", { name: "broker.session.timeout.ms" });
  await expect(knob).toContainText("Default: 9 s.");
  await expect(knob.locator(".changed")).toHaveCount(0);
  await knob.getByLabel("Exact value").fill("3.5s");
  await page.keyboard.press("Enter");
  await expect(knob.getByLabel("Exact value")).toHaveValue("3500 ms");
  await expect(knob.locator(".changed")).toHaveCount(1);
  await expect(count(page, "lost")).toHaveText(SOME);
  await button(knob, "Default").click();
  await expect(count(page, "lost")).toHaveText("0");
});

test("a scenario is saved as a file and opened from one", async ({ page }) => {
  await ui.openWithLoss(page);
  await button(page, "File").click();
  const download = page.waitForEvent("download");
  await page.getByRole("link", { name: "Save as file" }).click();
  const saved = readFileSync(await (await download).path(), "utf8");
  expect(JSON.parse(highwater(["run", "-", "--json"], saved)).lost).toBeGreaterThan(0);

  const file = path.join(ROOT, "tests/scenarios/core/cut-off-leader-acks-1.toml");
  await page.getByLabel("Open a file").setInputFiles(file);
  await expect(pins(page).first()).toHaveAccessibleName("Broker 1 cut off at 10.0 s");
  await button(page, "Undo").click();
  await expect(pins(page)).toHaveAccessibleName("Broker 1 crashes at 8.0 s");
});

test("the charts follow the playhead, and the event log can be filtered", async ({ page }) => {
  await ui.openWithLoss(page);
  await button(page, "Charts").click();
  await ui.showEvents(page);
  await expect(page.getByRole("img", { name: "Smallest ISR over time: now 2, at most 3" })).toBeVisible();
  await expect(page.getByRole("img", { name: /^(Consumer lag|Ack latency) over time/ })).toHaveCount(2);
  const rows = panel(page, "events").getByRole("listitem");
  expect(await rows.count()).toBeGreaterThan(3);
  await page.getByLabel("Search events").fill("elect");
  await expect(rows).toHaveText([/Broker 2 for __consumer_offsets/, /Broker 2 for orders/]);
  await page.getByLabel("Search events").fill("");
  await page.getByLabel("Kind of event").selectOption({ index: 1 });
  await expect(rows).toHaveText([/Broker 1 crashes/, /checkout starts/]);
  await rows.first().getByRole("button").click();
  await expect(clock(page)).toHaveText("00:08.000");
  await expect(page.getByRole("img", { name: /Smallest ISR over time: now 3/ })).toBeVisible();
});

test("a large cluster lists its partitions, and a huge one is summarised", async ({ page }) => {
  await ui.open(page);
  await ui.load(page, LARGE);
  await ui.scrub(page, 0.5);
  await expect(page.locator(".chip", { hasText: "orders/" })).toHaveCount(24);
  await expect(page.locator(".log .cell.lost").first()).toBeVisible();
  await page.locator(".chip", { hasText: "orders/23" }).click();
  await expect(page.getByRole("heading", { name: "orders/23" })).toBeVisible();

  const huge = LARGE.replace(/racks = .*/, "").replace("brokers = 9", "brokers = 32");
  await ui.load(page, huge.replace("partitions = 24", "partitions = 200"));
  await ui.scrub(page, 0.05);
  await expect(panel(page, "cluster")).toContainText("200 partitions, 0 in trouble");
  await button(page, "Show others").click();
  await expect(page.getByRole("heading", { name: "orders/24" })).toBeVisible();
  await expect(button(page, "Crash broker 32")).toBeVisible();
});
