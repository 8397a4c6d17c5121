// What the "Check my config" page is given: text, files and choices.
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { SEARCH, SECRET, box, cell, check, drop, expectAccessible, finished, headline, kept, openCheck, paste, press, setting } from "./support/check.js";
import { test, expect } from "./support/fixtures.js";
import { LAPTOP, PHONE, button, radio } from "./support/playground.js";

const sample = (name) => fileURLToPath(new URL(`../config-samples/${name}`, import.meta.url));
const brokers = (page) => page.getByLabel("Brokers", { exact: true });
const service = (acks) => `spring:\n  kafka:\n    producer:\n      acks: ${acks}\n`;

test.beforeEach(async ({ page }) => {
  test.setTimeout(2 * SEARCH.timeout);
  await openCheck(page);
});

test("the worker starts with the first input, and each value has its source", async ({ page }) => {
  await expect(button(page, "Check")).toBeDisabled();
  expect(page.workers()).toHaveLength(0);
  await paste(page, "retries=3\nacks=1\nmax.in.flight.request.per.connection=1");
  await expect(setting(page, "acks")).toContainText("pasted text:2");
  expect(page.workers()).toHaveLength(1);
  await expect(setting(page, "enable.auto.commit")).toContainText("default in Kafka 4.3");
  const warnings = page.getByRole("region", { name: "Warnings" });
  await expect(warnings).toContainText("Did you mean max.in.flight.requests.per.connection?");
  await expect(warnings).toContainText("silently switches idempotence off");
  await expectAccessible(page);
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

test("chosen and dropped files are read together, and their secrets go nowhere", async ({ page }) => {
  await page.getByLabel("Choose files").setInputFiles(["server-kraft.properties", "producer.properties"].map(sample));
  await drop(page, "<b>topics.txt", readFileSync(sample("topics-describe.txt"), "utf8"));
  await expect(setting(page, "acks")).toContainText("producer.properties:6");
  await expect(setting(page, "min.insync.replicas").filter({ hasText: "<b>topics.txt:" }).first()).toBeVisible();
  expect(await page.content()).not.toMatch(new RegExp(`${SECRET}|\\.example`));
  await press(page, "Remove producer.properties");
  await expect(setting(page, "acks")).toContainText("default");

  await paste(page, `acks=0\nssl.key.password=${SECRET}`);
  await expect(setting(page, "acks")).toContainText("pasted text:1");
  await page.getByRole("link", { name: "Open these settings in the playground" }).click();
  await expect(radio(page, "0")).toBeChecked();
  expect(await kept(page)).not.toContain(SECRET);
  await page.goBack();
  await expect(setting(page, "acks")).toContainText("pasted text:1");
});

test("a dropped file does not replace another of the same name", async ({ page }) => {
  const files = page.getByRole("list", { name: "Files" }).getByRole("listitem");
  await drop(page, "application.yml", service("1"));
  await expect(files).toHaveCount(1);
  await drop(page, "application.yml", service("all"));
  await expect(files).toHaveText(["application.yml", "2/application.yml"]);
  await expect(page.getByRole("alert")).toContainText("2/application.yml");
  await press(page, "Check");
  await finished(page);
  await expect(cell(page, "Loss")).toHaveText(["broken", "none found"]);

  await drop(page, "application.yml", service("all"));
  await expect(page.getByRole("alert")).toContainText("already here");
  await expect(files).toHaveCount(2);
  await expect(cell(page, "Loss")).toHaveCount(2);
});

test("old choices do not override a newly pasted file, and can be had back", async ({ page }) => {
  const release = page.getByLabel("Kafka release");
  await paste(page, "linger.ms=5");
  await release.selectOption("2.8");
  await expect(setting(page, "acks")).toHaveText(/^acks1default in Kafka 2.8$/);
  await paste(page, "services:\n  kafka:\n    image: apache/kafka:3.9.1\n");
  await expect(release).toHaveValue("3.9");
  await expect(page.getByRole("status").filter({ hasText: "kafka=2.8" })).toBeVisible();

  await paste(page, "linger.ms=6");
  await expect(release).toHaveValue("4.3");
  await press(page, "Use them again");
  await expect(setting(page, "acks")).toContainText("default in Kafka 2.8");
  await press(page, "Reset");
  await expect(setting(page, "acks")).toContainText("default in Kafka 4.3");
});

test("typing an assumption and then clicking Check checks with it", async ({ page }) => {
  const read = page.getByRole("list", { name: "What was read" });
  await paste(page, "acks=1");
  await brokers(page).fill("5");
  await button(page, "Check").click({ delay: 150 });
  await finished(page);
  await expect(read).toContainText("5 brokers");

  // With an answer on show, leaving the field has started a search by the time of the click.
  await page.getByRole("button", { name: /\d+ assumptions/ }).click();
  await brokers(page).fill("4");
  await button(page, "Check").click({ delay: 150 });
  await expect(read).toContainText("4 brokers");
  await finished(page);
});

test("a double click on Check presses nothing else", async ({ page }) => {
  await paste(page, "acks=1");
  await button(page, "Check").dblclick({ delay: 100 });
  await finished(page);

  // The page moves after the first click, so the second could land on any button.
  await radio(page, "3").check();
  await press(page, "Check");
  for (const name of ["Cancel", "Clear"]) {
    await button(page, name).evaluate((it) => it.dispatchEvent(new MouseEvent("click", { bubbles: true, detail: 2 })));
  }
  await expect(page.getByText(/runs? so far/)).toBeVisible(SEARCH);
  await expect(box(page)).toHaveValue("acks=1");
});

for (const [name, viewport] of Object.entries({ laptop: LAPTOP, phone: PHONE })) {
  test(`an assumption's error is on screen beside its field, on a ${name}`, async ({ page }) => {
    await page.setViewportSize(viewport);
    const expectError = async () => {
      await expect(page.getByRole("alert")).toContainText("Write a whole number");
      for (const it of [page.getByRole("alert"), brokers(page)]) await expect(it).toBeInViewport({ ratio: 1 });
      await expect(brokers(page)).toHaveValue("many");
    };
    await paste(page, "acks=1");
    await brokers(page).fill("many");
    await page.keyboard.press("Enter");
    await expectError();
    await expect(brokers(page)).toBeFocused();
    await press(page, "Check");
    await expect(headline(page)).toContainText("Nothing was checked");
    await expectError();

    await brokers(page).fill("4");
    await page.keyboard.press("Enter");
    await finished(page);
    await expect(page.getByRole("alert")).toHaveCount(0);
    await expect(brokers(page)).toBeFocused();
  });
}

test("bad input is named, and stays where it was put", async ({ page }) => {
  await paste(page, "Dear diary");
  await press(page, "Check");
  await expect(page.getByRole("alert")).toContainText("Spring Boot YAML");
  await expect(page.getByRole("alert")).toBeInViewport();
  await expect(box(page)).toHaveValue("Dear diary");
  await expect(headline(page)).toHaveCount(0);

  await check(page, "acks=1");
  const huge = { name: "huge.log", mimeType: "text/plain", buffer: Buffer.alloc((4 << 20) + 1) };
  await page.getByLabel("Choose files").setInputFiles(huge);
  await expect(page.getByRole("alert")).toContainText("huge.log: 4194305 is over the limit");
  await expect(cell(page, "Loss")).toHaveText("broken");
});

test("a scenario is checked alone, and a mistyped one is refused as a scenario", async ({ page }) => {
  const scenario = (field) =>
    `version = 1\n[[topics]]\nname = "orders"\n[[producers]]\nname = "till"\ntopic = "orders"\n${field} = { acks = 1 }\n`;
  await paste(page, scenario("confg"));
  await expect(page.getByRole("alert")).toContainText("Did you mean `config`?");
  await check(page, scenario("config"));
  await expect(cell(page, "Loss")).toHaveText("broken");
  await expect(cell(page, "Skips")).toHaveText("not applicable");
  await drop(page, "producer.properties", "acks=1");
  await expect(page.getByRole("alert")).toContainText("checked alone");
});
