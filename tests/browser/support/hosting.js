// What the specs of hosting and of releases share.
import { button, count, downloadOf, expectToAdvance, scrub } from "./playground.js";
import { finished } from "./check.js";
import { expect, test } from "./fixtures.js";

export const cachedReleases = (page) =>
  page.evaluate(async () => (await caches.keys()).map((it) => it.match(/app-\w+/)[0]));

export async function visitOnce(page) {
  await page.goto("./");
  await page.waitForFunction(() => navigator.serviceWorker.controller);
}

export async function checkForUpdate(page) {
  // Chromium puts an update off, for up to a minute, until a page that has just loaded is idle.
  await page.getByRole("slider", { name: "Playhead" }).press(".");
  await page.evaluate(async () => {
    const { installing } = await (await navigator.serviceWorker.ready).update();
    while (installing && !["activated", "redundant"].includes(installing.state)) {
      await new Promise((resolve) => installing.addEventListener("statechange", resolve));
    }
  });
}

/** Uses each part that loads on demand. */
export async function useEverything(page) {
  test.slow();
  await expectToAdvance(page);
  await button(page, "Share").click();
  expect(await downloadOf(page, () => button(page, "Export SVG").click())).toContain("Broker 1");
  await page.keyboard.press("Escape");

  await page.getByRole("link", { name: "Lessons" }).click();
  await page.getByRole("link", { name: /The cut-off leader/ }).click();
  await expect(page.getByText("How much can acks=1 lose when nothing crashes?")).toBeVisible();
  await scrub(page, 0.5);
  await expect(count(page, "sent")).not.toHaveText("0");

  await page.getByRole("link", { name: "Check my config" }).click();
  await page.getByRole("textbox", { name: "pasted text", exact: true }).fill("acks=0");
  await button(page, "Check").click();
  // The first verdict can show while the other workers are still loading.
  await finished(page);
  await expect(page.locator("[data-guarantee=no_loss]")).toContainText(/broken/i);
}
