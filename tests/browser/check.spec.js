// The answer of the "Check my config" page, and the player that it leads to.
import { SEARCH, SECRET, box, cell, check, drop, expectAccessible, finding, finished, guarantee, headline, kept, openCheck, paste, press, verdicts } from "./support/check.js";
import { test, expect } from "./support/fixtures.js";
import { LAPTOP, PHONE, SOME, button, count, downloadOf, panel, radio } from "./support/playground.js";

/** A counterexample plays in real time. */
const PLAY = { timeout: 90_000 };
const LOSSY = `acks=1\nssl.key.password=${SECRET}\n`;

const overflow = (page) => page.evaluate(() => document.documentElement.scrollWidth - innerWidth);

async function sharedLink(scope) {
  await press(scope, "Share");
  const link = await scope.getByRole("dialog").getByRole("textbox", { name: "link" }).inputValue();
  await press(scope.getByRole("dialog"), "Close");
  return link;
}

test.beforeEach(async ({ page }) => {
  test.setTimeout(2 * SEARCH.timeout);
  await openCheck(page);
});

for (const [name, viewport] of Object.entries({ laptop: LAPTOP, phone: PHONE })) {
  test(`the answer is on screen after Check, on a ${name}`, async ({ page }) => {
    await page.setViewportSize(viewport);
    await check(page, LOSSY);
    await expect(headline(page)).toContainText(/can lose/);
    await expect(headline(page)).toBeFocused();
    const title = finding(page, "no_loss").getByRole("heading");
    for (const it of [headline(page), verdicts(page), title]) await expect(it).toBeInViewport({ ratio: 1 });
    await expect(cell(page, "Loss")).toHaveText("broken");
    await expect(cell(page, "Availability")).toHaveText("none found");
    await expect(guarantee(page, "available")).toContainText(/\d runs? .*1 fault/);
    await expect(page.getByText(/is no proof.*1 fault/)).toBeInViewport();
    await expect(page.getByRole("region", { name: "Verdicts" })).not.toContainText(/\bsafe\b/i);
    expect(await overflow(page)).toBe(0);
    await page.getByRole("button", { name: /\d+ assumptions/ }).click();
    await expect(page.getByLabel("Kafka release")).toBeInViewport();
    await expectAccessible(page);

    await press(page, "Edit settings");
    await expect(box(page)).toBeInViewport();
    await box(page).press("a");
    await expect(headline(page)).toHaveCount(0);
    await expect(box(page)).toBeInViewport();
  });
}

test("a framework's error handler is judged, and a producer's queue is given", async ({ page }) => {
  await press(page, "A Spring service");
  await press(page, "Check");
  await finished(page);
  await expect(cell(page, "Skips on error")).toHaveText("broken");
  await expect(finding(page, "no_skips_on_error")).toBeVisible();
  await expect(guarantee(page, "exactly_once")).toContainText("not judged");
  await expect(page.getByRole("region", { name: "What a dying producer can drop" })).toContainText(/\d/);
});

test("a finding has its place, its change and the second check, to copy and to save", async ({ page, context }) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await check(page, LOSSY);
  const loss = finding(page, "no_loss");
  await expect(loss).toContainText("pasted text:1");
  await expect(loss.getByRole("insertion")).toContainText(["+acks=all"]);
  await expect(loss.getByRole("deletion")).toHaveText("-acks=1");
  await expect(loss).toContainText("a second check found none");
  await press(loss, "Copy the change");
  await expect(loss).toContainText("Copied");
  expect(await page.evaluate(() => navigator.clipboard.readText())).toContain("\n-acks=1\n+acks=all\n");
  await expect(page.getByRole("region", { name: "All the changes together" })).toContainText(/none found for loss/);

  const report = await downloadOf(page, () => press(page, "Save report"));
  for (const part of ["Loss: broken", "+acks=all", "no proof", "brokers=3"]) expect(report).toContain(part);
  expect(report).not.toContain(SECRET);
});

test("several changes are shown together, and good news beside them is not green", async ({ page }) => {
  await check(page, "acks=1\ngroup.id=billing\n");
  const together = page.getByRole("region", { name: "All the changes together" });
  for (const line of ["+acks=all", "+auto.offset.reset=earliest"]) await expect(together).toContainText(line);
  await expect(button(together, "Copy all the changes")).toBeVisible();

  await check(page, "offsets.topic.replication.factor=1");
  await expect(cell(page, "Loss")).toHaveText("none found");
  await expect(cell(page, "Availability")).toHaveText("broken");
  await expect(headline(page).locator(".good")).toHaveCount(0);
});

test("a verdict in the table opens its finding", async ({ page }) => {
  await page.setViewportSize(LAPTOP);
  await check(page, "acks=1\ngroup.id=billing\nauto.offset.reset=earliest\n");
  const card = finding(page, "no_reprocessing");
  await expect(card).toBeVisible();
  await expect(button(card, "Play the failure")).toHaveCount(0);
  await cell(page, "Reprocessing").getByRole("button").click();
  await expect(card).toBeFocused();
  await expect(button(card, "Play the failure")).toBeInViewport();
});

test("Back from the player returns to the answer, and nothing of the files was stored", async ({ page }) => {
  const before = await kept(page);
  await check(page, LOSSY);
  const loss = finding(page, "no_loss");
  await press(loss, "Play the failure");
  await expect(count(page, "lost")).toHaveText(SOME, PLAY);
  await page.goBack();
  await expect(button(loss, "Play the failure")).toBeFocused();
  await expect(button(loss, "Play the failure")).toBeInViewport();
  await expect(box(page)).toHaveValue(LOSSY);

  await press(loss, "Compare with the fix");
  await expect(page.locator('[data-baseline-count="lost"]')).toHaveText(SOME, PLAY);
  await expect(count(page, "lost")).toHaveText("0");
  await press(page, "Back to the verdicts");
  await expect(button(loss, "Compare with the fix")).toBeFocused();
  expect(await kept(page)).toBe(before);

  await page.goForward();
  await expect(button(page, "Back to the verdicts")).toBeFocused();
  await page.reload();
  await expect(box(page)).toHaveValue("");
  await expect(page).toHaveURL(/#\/check$/);
});

test("a card and the player share a link that opens on the harm", async ({ page, colleague }) => {
  await check(page, LOSSY);
  const link = await sharedLink(finding(page, "no_loss"));
  await press(finding(page, "no_loss"), "Play the failure");
  await press(page, "Pause");
  expect(await sharedLink(page)).toBe(link);
  await page.getByRole("link", { name: "Open in the playground" }).click();
  await colleague.goto(link);
  for (const it of [page, colleague]) {
    await expect(count(it, "lost")).toHaveText(SOME);
    await expect(panel(it, "verdict")).not.toContainText("Nothing is lost");
  }
});

test("what is not judged asks its question, and the answer checks again", async ({ page }) => {
  await check(page, "spring.kafka.producer.acks=${KAFKA_ACKS}\n");
  await expect(cell(page, "Loss")).toHaveText("not judged");
  await expect(cell(page, "Skips")).toHaveText("not applicable");
  await expect(headline(page)).toContainText("could not tell");
  await expectAccessible(page);
  const typed = finding(page, "no_loss").getByRole("textbox");
  await typed.fill("some");
  await typed.press("Enter");
  await expect(page.getByRole("alert")).toBeInViewport();
  await press(page, "Reset");
  await finished(page);
  await press(finding(page, "no_loss"), "1");
  await expect(cell(page, "Loss")).toHaveText("broken", SEARCH);
  await expect(headline(page)).toBeInViewport();
});

test("a search shows progress, and a cancelled one is no all-clear", async ({ page }) => {
  await radio(page, "3").check();
  await paste(page, "acks=all\nmin.insync.replicas=2");
  await press(page, "Check");
  await expect(page.getByText(/runs? so far/)).toBeVisible(SEARCH);
  await expect(cell(page, "Availability")).toHaveText("searching");
  await press(page, "Cancel");
  await expect.poll(() => page.workers().length).toBe(0);
  await expect(headline(page)).toContainText(/cancelled.*incomplete/);
  await expect(cell(page, "Availability")).toHaveText("not finished");
  await expect(guarantee(page, "available")).toContainText("not finished");
  await expect(page.getByRole("region", { name: "Verdicts" })).not.toContainText(/none found|found no/i);
  await expect(button(page, "Save report")).toHaveCount(0);
  await press(page, "Check again");
  await expect(cell(page, "Availability")).toHaveText("searching");
});

test("hundreds of topics make a short table, with the worst first and each to be found", async ({ page }) => {
  const topic = (name, replicas) =>
    `apiVersion: kafka.strimzi.io/v1beta2\nkind: KafkaTopic\nmetadata:\n  name: ${name}\n` +
    `spec:\n  partitions: 1\n  replicas: ${replicas}\n  config:\n    min.insync.replicas: ${Math.min(replicas, 2)}\n`;
  const topics = Array.from({ length: 300 }, (_, index) => topic(`topic-${index}`, index === 250 ? 1 : 3));
  await page.setViewportSize(LAPTOP);
  await drop(page, "topics.yaml", topics.join("---\n"));
  await press(page, "Check");
  await finished(page);
  await expect(verdicts(page).locator("tbody tr")).toContainText(["topic-250", "299 topics"]);
  await expect(cell(page, "Loss")).toHaveText(["broken", "none found"]);
  await expect(verdicts(page)).toBeInViewport({ ratio: 1 });
  await page.getByRole("searchbox").fill("TOPIC-123");
  await expect(verdicts(page).locator("tbody tr")).toHaveText([/topic-123\s*none found/]);
  await page.getByRole("searchbox").fill("");
  await verdicts(page).getByText("299 topics").click();
  await expect(verdicts(page).getByText(/topic-123,/)).toBeVisible();
  await expectAccessible(page);
});

test("many applications show a few rows at a time", async ({ page }) => {
  const file = (name) => ({
    name: `${name}.properties`,
    mimeType: "text/plain",
    buffer: Buffer.from(`spring.application.name=${name}\nspring.kafka.producer.acks=all\n`),
  });
  await page.getByLabel("Choose files").setInputFiles([..."abcdefgh"].map(file));
  await press(page, "Check");
  await finished(page);
  await expect(cell(page, "Loss")).toHaveCount(6);
  await press(page, "Show 2 more rows");
  await expect(cell(page, "Loss")).toHaveCount(8);
});

test("each example is read and searched, and fits a phone", async ({ page }) => {
  await page.setViewportSize(PHONE);
  for (const name of ["A Spring service", "A Compose cluster", "A Python consumer"]) {
    await press(page, name);
    await expect(button(verdicts(page), "broken").first()).toBeInViewport(SEARCH);
    expect(await overflow(page)).toBe(0);
    await press(page, "Clear");
  }
});
