import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import AxeBuilder from "@axe-core/playwright";
import { test, expect } from "./support/fixtures.js";

/** A whole search, in an unoptimised build on a slow machine. */
const SEARCH = { timeout: 240_000 };
/** A counterexample plays in real time. */
const PLAY = { timeout: 90_000 };
const SECRET = "hunter2-not-real";

const sample = (name) => fileURLToPath(new URL(`../config-samples/${name}`, import.meta.url));
const verdict = (page, name) => page.locator(`[data-guarantee="${name}"]`);
const setting = (page, name) => page.getByRole("row").filter({ has: page.getByRole("rowheader", { name, exact: true }) });
const paste = (page, text) => page.getByRole("textbox", { name: "pasted text", exact: true }).fill(text);
const press = (scope, name) => scope.getByRole("button", { name, exact: true }).click();

async function expectAccessible(page) {
  // Preloading would look for imported style sheets beside the page, and not beside their importer.
  const { violations } = await new AxeBuilder({ page }).options({ preload: false }).analyze();
  expect(violations.filter(({ impact }) => ["serious", "critical"].includes(impact))).toEqual([]);
}

test.beforeEach(async ({ page }) => {
  test.setTimeout(2 * SEARCH.timeout);
  await page.goto("./#/check");
});

test("the worker starts with the first input, and each value has its source", async ({ page }) => {
  await expect(page.getByRole("button", { name: "Check", exact: true })).toBeDisabled();
  expect(page.workers()).toHaveLength(0);
  await paste(page, "retries=3\nacks=1\nmax.in.flight.request.per.connection=1");
  await expect(setting(page, "acks")).toContainText("pasted text:2");
  expect(page.workers()).toHaveLength(1);
  await expect(setting(page, "enable.auto.commit")).toContainText("default in Kafka 4.3");
  const warnings = page.getByRole("region", { name: "Warnings" });
  await expect(warnings).toContainText("Did you mean max.in.flight.requests.per.connection?");
  await expect(warnings).toContainText("silently switches idempotence off");
});

test("the worker's address is revoked only once the worker has spoken", async ({ page }) => {
  await page.evaluate(() => {
    window.steps = [];
    const revoke = URL.revokeObjectURL;
    URL.revokeObjectURL = (url) => window.steps.push("revoked") && revoke(url);
    window.Worker = class extends Worker {
      constructor(...what) {
        super(...what);
        this.addEventListener("message", () => window.steps.push("message"), { once: true });
      }
    };
  });
  await paste(page, "acks=1");
  await expect.poll(() => page.evaluate(() => window.steps)).toEqual(["message", "revoked"]);
});

test("chosen and dropped files are merged, and their secrets go nowhere", async ({ page }) => {
  await page.getByLabel("Choose files").setInputFiles(["server-kraft.properties", "producer.properties"].map(sample));
  const text = readFileSync(sample("topics-describe.txt"), "utf8");
  const dataTransfer = await page.evaluateHandle((text) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([text], "<b>topics.txt"));
    return transfer;
  }, text);
  await page.locator(".check").dispatchEvent("drop", { dataTransfer });
  await expect(setting(page, "acks")).toContainText("producer.properties:6");
  await expect(setting(page, "min.insync.replicas").last()).toContainText("<b>topics.txt:2");
  expect(await page.content()).not.toMatch(new RegExp(`${SECRET}|\\.example`));
  await press(page, "Remove producer.properties");
  await expect(setting(page, "acks")).toContainText("default");

  await paste(page, `acks=0\nssl.key.password=${SECRET}`);
  await expect(setting(page, "acks")).toContainText("pasted text:1");
  await page.getByRole("link", { name: "Open these settings in the playground" }).click();
  await expect(page.getByRole("radio", { name: "0", exact: true })).toBeChecked();
  const kept = await page.evaluate(() => JSON.stringify([location.href, history.state, localStorage, sessionStorage]));
  expect(kept).not.toContain(SECRET);
  await page.goBack();
  await expect(setting(page, "acks")).toContainText("pasted text:1");
});

test("an assumption changes the result, and a bad one can be taken back", async ({ page }) => {
  await paste(page, "linger.ms=5");
  await expect(setting(page, "acks")).toContainText("all");
  await page.getByLabel("Kafka release").selectOption("2.8");
  await expect(setting(page, "acks")).toHaveText(/^acks1default in Kafka 2.8$/);
  await page.getByLabel("Brokers", { exact: true }).fill("many");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("alert")).toContainText("Write a whole number");
  await press(page, "Reset");
  await expect(setting(page, "acks")).toContainText("default in Kafka 4.3");
  await expect(page.getByLabel("Kafka release")).toHaveValue("4.3");
  await expect(page.getByLabel("Brokers", { exact: true })).toHaveValue("3");
});

test("bad input is named, and stays where it was put", async ({ page }) => {
  await paste(page, "Dear diary");
  await expect(page.getByRole("alert")).toContainText("Spring Boot YAML");
  await expect(page.getByRole("textbox", { name: "pasted text" })).toHaveValue("Dear diary");
  const huge = { name: "huge.log", mimeType: "text/plain", buffer: Buffer.alloc((4 << 20) + 1) };
  await page.getByLabel("Choose files").setInputFiles(huge);
  await expect(page.getByRole("alert")).toContainText("huge.log: 4194305 is over the limit");
});

test("a failure plays, compares with its fix, and the fix copies in the file's syntax", async ({ page, context }) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await page.getByRole("radio", { name: "1", exact: true }).check();
  await paste(page, "spring:\n  kafka:\n    producer:\n      acks: 1\n");
  await press(page, "Check");
  const loss = verdict(page, "no_loss");
  await expect(loss).toContainText("Broken by 1 fault", SEARCH);
  await expect(page.getByRole("status").first()).toContainText("guarantees broken", SEARCH);
  await expect(verdict(page, "available")).toContainText(/None found in [\d,]+ runs with up to 1 fault\./);
  await expect(page.getByRole("region", { name: "Verdicts" })).not.toContainText(/\bsafe\b/i);
  for (const colorScheme of ["dark", "light"]) {
    await page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
    await expectAccessible(page);
  }

  await press(loss, "Copy the fix");
  await expect(loss).toContainText("Copied");
  const copied = await page.evaluate(() => navigator.clipboard.readText());
  expect(copied).toBe("spring:\n  kafka:\n    producer:\n      acks: all\n");

  const lost = page.locator('[data-count="lost"]');
  await press(loss, "Play the failure");
  await expect(lost).toHaveText(/^[1-9]/, PLAY);
  await press(page, "Back to the verdicts");
  await expect(loss.getByRole("button", { name: "Play the failure" })).toBeFocused();
  await press(loss, "Compare with the fix");
  await expect(page.locator(".run.baseline")).toContainText(/acknowledged records? (is|are) gone/, PLAY);
  await expect(lost).toHaveText("0");
});

test("a search shows progress, and cancelling ends its worker", async ({ page }) => {
  await page.getByRole("radio", { name: "3", exact: true }).check();
  await paste(page, "acks=all\nmin.insync.replicas=2");
  await press(page, "Check");
  await expect(page.getByRole("status")).toContainText(/runs? so far/, SEARCH);
  await press(page, "Cancel");
  await expect.poll(() => page.workers().length).toBe(0);
  await expect(verdict(page, "no_loss")).toContainText("Not finished");
  await paste(page, "acks=0");
  await expect(setting(page, "acks")).toContainText("0");
  await expect(verdict(page, "no_loss")).toHaveCount(0);
});

test("each example is read and searched, and fits a phone", async ({ page }) => {
  await page.setViewportSize({ width: 390, height: 800 });
  for (const name of ["A Spring service", "A Compose cluster", "A Python consumer"]) {
    await press(page, name);
    await expect(page.getByText(/^Broken by/).first()).toBeVisible(SEARCH);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
    await press(page, "Clear");
  }
});
