// A run that would not fit stops at a limit, says so, and leaves the page and the user's work whole.
import { expect, test } from "./support/fixtures.js";
import * as ui from "./support/playground.js";

const consumer = (name) => `[[consumers]]
name = "${name}"
topic = "t"
output = "t"
processing = "0s"
config = { "group.id" = "${name}", "auto.offset.reset" = "earliest" }
`;

/** Each handler writes to the topic that it reads, so the records double without end. */
const LOOP = `# Mine.
duration = "10m"
[[topics]]
name = "t"
[[producers]]
name = "p"
topic = "t"
count = 1000
rate = 1000
${consumer("a")}${consumer("b")}`;

test("a run that outgrows the page stops at a limit and keeps the scenario", async ({ page }) => {
  test.slow();
  await ui.open(page);
  await ui.load(page, LOOP);
  await ui.slider(page, "Playhead").fill("1000");
  const verdict = ui.panel(page, "verdict");
  await expect(verdict).toContainText("The run stopped at a limit.", { timeout: 60_000 });
  await expect(verdict).toContainText("the limit of 500 MB");
  await expect(ui.button(page, "Run longer")).toBeHidden();
  expect(await ui.scenarioText(page)).toBe(LOOP);

  await ui.scrub(page, 0);
  await expect(page.locator(".hint")).toContainText("The run stops at");
  await ui.button(page, "Undo").click();
  await expect(ui.button(page, "Crash broker 1")).toBeVisible();
  await expect(page.locator(".hint")).not.toContainText("limit");
});
