// Choosing a client library, comparing two, and the lesson on them.
import { expectAccessible } from "./support/check.js";
import { expect, test } from "./support/fixtures.js";
import { step, stepToEnd } from "./support/lessons.js";
import * as ui from "./support/playground.js";

const { button, count, panel } = ui;
const select = (page, name) => page.getByRole("combobox", { name, exact: true });
const LIBRARIES = ["librdkafka", "KafkaJS", "Sarama", "franz-go", "kafka-go", "kafka-python", "aiokafka"];

test("a library brings its names, is named on the card, and says what had to change", async ({ page }) => {
  await page.setViewportSize(ui.LAPTOP);
  await ui.open(page);
  await expect(select(page, "consumer library")).toBeInViewport();
  await select(page, "producer library").selectOption({ label: "franz-go" });
  await expect(select(page, "RequiredAcks")).toHaveValue("LeaderAck");
  await expect(page.getByRole("checkbox", { name: "DisableIdempotentWrite" })).toBeChecked();
  await expect(page.locator(".notice")).toContainText("Set DisableIdempotentWrite=true");
  await expect(page.locator(".node.producer .library")).toHaveText("franz-go");
  await expect(panel(page, "controls")).toContainText("Unlike Java, by default it retries with no time limit.");
  await expectAccessible(page);

  await select(page, "producer library").selectOption({ label: "Java" });
  await expect(ui.radio(page, "1")).toBeChecked();
  await expect(page.locator(".node .library")).toHaveCount(0);
});

for (const viewport of [ui.LAPTOP, ui.PHONE]) {
  test(`at ${viewport.width} px, every library's names fit their controls and their cards`, async ({ page }) => {
    await page.setViewportSize(viewport);
    await ui.open(page);
    await button(page, "More settings").click();
    for (const label of LIBRARIES) {
      await select(page, "producer library").selectOption({ label });
      await select(page, "consumer library").selectOption({ label });
      await expect(page.locator(".node .library")).toHaveText([label, label]);
      const cut = await page.locator(".knob .head, .knob .title, .node .library").evaluateAll((all) =>
        all.filter((it) => it.scrollWidth > it.clientWidth + 1).map((it) => it.textContent),
      );
      expect(cut, label).toEqual([]);
    }
  });
}

test("Compare and one dropdown set two libraries against the same crash", async ({ page }) => {
  await ui.openWithLoss(page);
  await button(page, "Compare").click();
  await select(page, "producer library").selectOption({ label: "Sarama" });
  const table = panel(page, "compare");
  await expect(table.locator("thead code")).toHaveText(["producer library"]);
  await expect(table.locator("tbody td:last-child")).toHaveText(["Java", "Sarama"]);
  await expect(count(page, "failed")).toHaveText(ui.SOME);
});

test("in the lesson, the dropdown alone decides whether the crash skips a record", async ({ page }) => {
  await page.goto("./#/lessons/two-libraries");
  await stepToEnd(page);
  await expect(step(page)).toContainText("Billing has skipped 1 record and repeated 0");
  await select(page, "consumer library").selectOption({ label: "franz-go" });
  await expect(step(page)).toContainText("Billing has skipped 0 records and repeated 1");
});

test("a dead letter is counted, and drawn as neither skipped nor unread", async ({ page }) => {
  await ui.open(page);
  await button(page, "More settings").click();
  await select(page, "framework").selectOption({ label: "Spring Kafka" });
  await ui.scrub(page, 0.2);
  await ui.pick(page, "billing-1", "Poison");
  await ui.scrub(page, 0.5);
  await expect(count(page, "skipped")).toHaveText("1");
  await select(page, "when the handler throws").selectOption("dead_letter");
  await expect(page.locator('[data-total="dead_lettered"]')).toHaveText("1");
  await expect(page.locator(".board .cell.dead-lettered")).toHaveCount(1);
  await expect(page.locator(".board .cell.skipped")).toHaveCount(0);
});
