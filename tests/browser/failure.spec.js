// The page when things fail under it: a panic, no storage, no wasm.
import { button, clock, downloadOf, expectToAdvance, radio } from "./support/playground.js";
import { nativeReport } from "./support/scenarios.js";
import { expect, test } from "./support/fixtures.js";

const STORAGE_FAULTS = {
  blocked: () => {
    const get = () => {
      throw new DOMException("Access is denied for this document.", "SecurityError");
    };
    for (const name of ["localStorage", "sessionStorage"]) Object.defineProperty(window, name, { get });
  },
  full: () => {
    for (const storage of [localStorage, sessionStorage]) {
      for (let size = 1 << 23, key = 0; size; key++) {
        try {
          storage.setItem(key, "x".repeat(size));
        } catch {
          size >>= 1;
        }
      }
    }
  },
};

for (const [name, fault] of Object.entries(STORAGE_FAULTS)) {
  test(`runs with storage ${name}, and says that a reload would lose the work`, async ({ page }) => {
    await page.addInitScript(fault);
    await page.goto("./");
    await radio(page, "all").check();
    await expect(page.getByRole("alert")).toContainText("storage is blocked or full");
    await expectToAdvance(page);
    await page.getByRole("link", { name: "Lessons" }).click();
    await expect(clock(page)).toHaveCount(0);
    await page.goBack();
    await expect(radio(page, "all")).toBeChecked();
  });
}

test("saved work that cannot be read is reported", async ({ page }) => {
  await page.addInitScript(() => localStorage.setItem("highwater/work", "version = 99"));
  await page.goto("./");
  await expect(page.getByRole("alert")).toContainText("Your saved work did not open");
  await expectToAdvance(page);
});

test("after a panic the page says so and offers the scenario", async ({ page, allowed }) => {
  allowed.errors.push(/unreachable|RuntimeError/);
  await page.goto("./");
  await radio(page, "all").check();
  // Yew panics when the browser will not set an attribute, and every frame sets some.
  await page.evaluate(() => {
    Element.prototype.setAttribute = () => {
      throw new Error("broken by the test");
    };
  });
  await expect(page.getByRole("heading", { name: "Highwater has stopped" })).toBeVisible();
  await expect(page.getByRole("alert")).toContainText("panicked at");
  const scenario = await downloadOf(page, () => button(page, "Download the scenario").click());
  expect(scenario).toContain('acks = "all"');
  expect(nativeReport(scenario).sent).toBeGreaterThan(0);
  await expect(page.getByLabel("Your scenario")).toHaveValue(scenario);

  await button(page, "Reload").click();
  await expect(radio(page, "all")).toBeChecked();
});

test("says so if the wasm cannot be loaded", async ({ page, allowed }) => {
  allowed.errors.push(/Failed to load resource/);
  await page.route("**/*.wasm", (route) => route.abort());
  await page.goto("./");
  await expect(page.getByRole("alert")).toContainText("The page could not be loaded");
});
