// A first visit from end to end, in the window of a small laptop. It runs in Firefox too.
import { expect, test } from "./support/fixtures.js";
import { button, count, LAPTOP, panel, radio, slider, SOME } from "./support/playground.js";

/** A whole search, in an unoptimised build on a slow machine. */
const SEARCH = { timeout: 240_000 };

const link = (page, name) => page.getByRole("link", { name, exact: true });
const textbox = (page, name) => page.getByRole("textbox", { name, exact: true });
const playhead = (page) => slider(page, "Playhead");
const lost = (page) => count(page, "lost");
const verdict = (page) => panel(page, "verdict");

test.use({ viewport: LAPTOP });

/** Sees the crash, the fix and the playhead of the first steps. */
async function expectWork(page) {
  await expect(radio(page, "all")).toBeChecked();
  await expect(playhead(page)).toHaveValue("700");
  await expect(button(page, "Play")).toBeVisible();
  await expect(button(page, "Start broker 1")).toBeVisible();
  await expect(lost(page)).toHaveText("0");
}

test("lose records, fix the loss, share, open a lesson and check a config", async ({ page, colleague }) => {
  test.setTimeout(2 * SEARCH.timeout);

  await test.step("crash the leader", async () => {
    await page.goto("./");
    await button(page, "Pause").click();
    await expect(radio(page, "1")).toBeChecked();
    await playhead(page).fill("200");
    await button(page, "Crash broker 1").click();
    await expect(button(page, "Start broker 1")).toBeVisible();
  });

  await test.step("play on, and see a loss", async () => {
    await button(page, "Play").click();
    await expect.poll(async () => Number(await playhead(page).inputValue())).toBeGreaterThan(205);
    await button(page, "Pause").click();
    await playhead(page).fill("700");
    await expect(lost(page)).toHaveText(SOME);
    await expect(verdict(page)).toBeVisible();
  });

  await test.step("lose nothing with acks=all", async () => {
    const before = await verdict(page).textContent();
    await radio(page, "all").check();
    await expect(verdict(page)).not.toHaveText(before);
    await expectWork(page);
  });

  await test.step("keep the work over a reload", async () => {
    await page.reload();
    await expectWork(page);
  });

  await test.step("open the link from Share", async () => {
    await button(page, "Share").click();
    const field = textbox(page.getByRole("dialog"), "link");
    await expect(field).toHaveValue(/#./);
    const address = await field.inputValue();
    await page.keyboard.press("Escape");
    await colleague.goto(address);
    await expectWork(colleague);
  });

  await test.step("open a lesson", async () => {
    await link(page, "Lessons").click();
    await expect(page).toHaveURL(/#\/lessons/);
    await page.goto("./#/lessons/cut-off-leader");
    await playhead(page).fill("1000");
    await expect(lost(page)).toHaveText(SOME);
  });

  await test.step("check a config in the worker", async () => {
    await link(page, "Check my config").click();
    await textbox(page, "pasted text").fill("acks=0");
    await button(page, "Check").click();
    await expect(page.locator("[data-guarantee=no_loss]")).toContainText(/broken/i, SEARCH);
  });
});
