import AxeBuilder from "@axe-core/playwright";
import { test, expect } from "./support/fixtures.js";
import { LISTED, narration, step, stepToEnd } from "./support/lessons.js";
import * as ui from "./support/playground.js";

const { button, count, panel, radio, scrub, slider } = ui;
const lost = (page) => count(page, "lost");
const card = (page, title) => page.getByRole("main").getByRole("listitem").filter({ hasText: title });

test("the reader guesses, watches, makes the fix with its control and sees the price", async ({ page }) => {
  await page.goto("./");
  await page.getByRole("link", { name: "Lessons" }).click();
  await page.getByRole("link", { name: /The cut-off leader/ }).click();
  await page.getByRole("group", { name: "Your guess" }).getByRole("button").first().click();
  await expect(ui.clock(page)).toHaveText(/^00:00\.0+$/);
  await expect(panel(page, "timeline").getByText(/\d+ lost/).first()).toBeHidden();
  expect(await panel(page, "controls").getByRole("group").count()).toBeLessThan(5);

  await stepToEnd(page);
  const [, told] = (await step(page).innerText()).match(/([1-9]\d*) (acknowledged )?records/);
  await expect(lost(page)).toHaveText(told);
  await expect(narration(page)).toContainText(/You guessed right|Your guess was wrong/);
  await expect(narration(page)).not.toContainText("Takeaway");
  await narration(page).getByText("The same run on real Kafka").click();
  const columns = narration(page).getByRole("columnheader");
  await expect(columns).toHaveText(["At the end", "This model", /Real Kafka 4\./]);
  const row = (name) => narration(page).getByRole("row", { name }).first().getByRole("cell");
  await expect(row(/^lost/)).toHaveText([told, /^[1-9]/]);
  await narration(page).getByText("Some timers are shorter").click();
  await expect(narration(page).getByText("is 4 s (default 9 s)")).toBeVisible();

  await expect(narration(page)).toContainText("set acks to “all”");
  await radio(page, "all").check();
  await expect(lost(page)).toHaveText("0");
  await expect(narration(page)).toContainText("Takeaway");
  await expect(row(/^lost/)).toHaveText([told, "0"]);
  await expect(row(/^slowest ack/)).toHaveCount(2);
  await button(page, "Side by side").click();
  await expect(page.locator('[data-baseline-count="lost"]')).toHaveText(told);
  await expect(lost(page)).toHaveText("0");
});

test("a step rings what it speaks of, and the run waits there", async ({ page }) => {
  await page.goto("./#/lessons/acks-1-crash");
  await expect(button(page, "Previous step")).toBeDisabled();
  while (!/Broker 1 crashes/.test(await step(page).innerText())) {
    const before = await step(page).innerText();
    await page.keyboard.press("ArrowRight");
    await expect(step(page)).not.toHaveText(before, { useInnerText: true });
  }
  await expect(page.locator(".node.lit.down")).toContainText("Broker 1");
  const crash = await step(page).innerText();

  await button(page, "Play").click();
  await expect(step(page)).not.toHaveText(crash, { useInnerText: true });
  await expect(button(page, "Play")).toBeVisible();
  await expect(button(page, "Next step")).toBeEnabled();
  await button(page, "Previous step").click();
  await expect(step(page)).toHaveText(crash, { useInnerText: true });
});

test("a changed run keeps its narration and says so, and Reset brings back the author's", async ({ page }) => {
  await page.goto("./#/lessons/acks-1-crash");
  await stepToEnd(page);
  await expect(button(page, "Replay")).toBeVisible();
  const [published, faults] = [await lost(page).textContent(), await ui.pins(page).count()];
  await radio(page, "0").check();
  await expect(narration(page)).toContainText("the words were written for acks at “1”");
  await ui.pins(page).first().press("Delete");
  await expect(narration(page)).toContainText("This run has no moment for");
  await expect(lost(page)).not.toHaveText(published);
  await expect(step(page)).toContainText(`lost ${await lost(page).textContent()} acknowledged`);
  await expect(panel(page, "verdict")).toBeVisible();

  await button(page, "Reset").click();
  await expect(radio(page, "1")).toBeChecked();
  await expect(ui.pins(page)).toHaveCount(faults);
  await stepToEnd(page);
  await expect(lost(page)).toHaveText(published);
});

for (const [name, size] of Object.entries({ laptop: ui.LAPTOP, phone: ui.PHONE })) {
  test(`every step of every lesson has its words and its logs in view on a ${name}`, async ({ page }) => {
    test.setTimeout(600_000);
    // The run then goes to each step at once.
    await page.emulateMedia({ reducedMotion: "reduce" });
    await page.setViewportSize(size);
    for (const { id, title, hasFix } of LISTED.filter((entry) => !entry.isChallenge)) {
      await test.step(id, async () => {
        await page.goto(`./#/lessons/${id}`);
        await expect(narration(page).getByRole("heading")).toHaveText(title);
        const inView = async () => {
          await expect(step(page)).toBeInViewport({ ratio: 0.98 });
          await expect(button(page, "Next step")).toBeInViewport({ ratio: 0.98 });
          await expect(panel(page, "logs")).toBeInViewport({ ratio: size === ui.LAPTOP ? 0.98 : 0.7 });
        };
        await stepToEnd(page, inView);
        if (hasFix) {
          await expect(narration(page)).not.toContainText("Takeaway");
          await button(page, "Apply the fix").click();
          await button(page, "Watch this run").click();
          await expect(narration(page).locator(".progress")).toHaveText(/^1 of/);
          await inView();
          await stepToEnd(page, inView);
        }
        await expect(narration(page)).toContainText("Takeaway");
        await expect(page.getByRole("alert")).toHaveCount(0);
        await expect(panel(page, "controls")).not.toContainText("has no setting called");
        expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(size.width);
      });
    }
  });
}

test("a finished lesson is remembered, and the list keeps its place", async ({ page }) => {
  await page.setViewportSize(ui.LAPTOP);
  await page.goto("./#/lessons");
  await card(page, "Too few partitions").scrollIntoViewIfNeeded();
  const scrolled = await page.evaluate(() => scrollY);
  expect(scrolled).toBeGreaterThan(300);
  await card(page, "Too few partitions").getByRole("link").click();
  await stepToEnd(page);
  await page.goBack();
  await expect.poll(() => page.evaluate(() => scrollY)).toBe(scrolled);
  await expect(card(page, /Finished$/)).toHaveCount(0);

  await page.goForward();
  await button(page, "Apply the fix").click();
  await expect(narration(page)).toContainText("Takeaway");
  await page.getByRole("link", { name: "Lessons", exact: true }).click();
  await page.reload();
  await expect(card(page, /Finished$/)).toHaveText([/Too few partitions/]);
  await expect(card(page, /Finished$/)).toBeInViewport();
});

test("Present has large type, and a clicker's keys go through both runs", async ({ page }) => {
  await page.setViewportSize({ width: 1920, height: 1080 });
  await page.goto("./#/lessons/acks-1-crash");
  await button(page, "Next step").click();
  const line = () => step(page).locator("p").evaluate((it) => parseFloat(getComputedStyle(it).fontSize) * it.currentCSSZoom);
  const usual = await line();
  await button(page, "Present").click();
  await expect(page.getByRole("banner")).toBeHidden();
  expect(await line()).toBeGreaterThan(usual * 2);
  await expect(panel(page, "logs")).toBeInViewport({ ratio: 0.98 });
  const [wires, map] = [await page.locator(".wires .thread").first().boundingBox(), await page.locator(".rows").boundingBox()];
  expect(wires.x + wires.width).toBeLessThan(map.x + 8);

  for (let press = 0; press < 20; press++) await page.keyboard.press("PageDown");
  await expect(narration(page)).toContainText("Takeaway");
  await page.keyboard.press("PageUp");
  await expect(button(page, "Next step")).toBeEnabled();
  await page.keyboard.press("Escape");
  await expect(page.getByRole("banner")).toBeVisible();
});

test("a clicker brings a long conclusion into view on a small screen", async ({ page }) => {
  await page.setViewportSize(ui.LAPTOP);
  await page.goto("./#/lessons/min-isr-refuses");
  await button(page, "Present").click();
  await expect(async () => {
    await page.keyboard.press("PageDown");
    await expect(narration(page).locator(".price")).toBeInViewport({ ratio: 0.9, timeout: 200 });
  }).toPass({ intervals: [50] });
});

test("a change that avoids the harm by another way is weighed, and earns no takeaway", async ({ page }) => {
  await page.goto("./#/lessons/min-isr-refuses");
  await stepToEnd(page);
  await slider(page, "min.insync.replicas").press("Home");
  await expect(narration(page)).toContainText("it is not the fix that this lesson is about");
  await expect(narration(page).locator(".price")).toContainText("Your run");
  await expect(narration(page)).not.toContainText("Takeaway");
});

test("a challenge is judged as it is played, and a win is remembered", async ({ page }) => {
  await page.goto("./#/lessons/challenge-producer");
  const status = narration(page).getByRole("status");
  await expect(status).toContainText(/The number of acknowledged records is \d+, and must be 200\.|The number of lost records/);
  await radio(page, "all").check();
  await expect(narration(page)).toContainText("Moves: 1 of 2");
  await expect(status).toContainText("Not yet");
  await slider(page, "delivery.timeout.ms").press("End");
  await expect(status).toContainText("Solved");

  await button(page, "Crash broker 3").click();
  await expect(status).toContainText("Against the rules");
  await button(page, "Start again").click();
  await expect(narration(page)).toContainText("Moves: 0 of 2");
  await page.getByRole("link", { name: "Lessons", exact: true }).click();
  await expect(card(page, /Finished$/)).toHaveText([/Save every order/]);
});

test("Start again rewinds, so that a fault from a broker's menu wins", async ({ page }) => {
  await page.goto("./#/lessons/challenge-cut");
  await scrub(page, 1);
  await button(page, "Start again").click();
  await button(page, "Pause").click();
  expect(await ui.seconds(page)).toBeLessThan(10);
  await scrub(page, 0.1);
  await button(page, "More for broker 1").click();
  await page.getByLabel("Links to").selectOption({ label: "brokers and controller" });
  await button(page.getByRole("dialog"), "Cut").click();
  await expect(narration(page).getByRole("status")).toContainText("Solved");

  await page.reload();
  await expect(narration(page).getByRole("status")).toContainText("Solved");
});

test("each challenge's solution can be shown, and that is no win", async ({ page }) => {
  for (const { id, title } of LISTED.filter((entry) => entry.isChallenge)) {
    await page.goto(`./#/lessons/${id}`);
    await expect(narration(page).getByRole("heading")).toHaveText(title);
    await button(page, "Show a solution").click();
    await expect(narration(page).getByRole("status")).toContainText("the author's solution");
  }
  await page.reload();
  await expect(narration(page).getByRole("status")).toContainText("the author's solution");
  await page.getByRole("link", { name: "Lessons", exact: true }).click();
  await expect(page.getByRole("main")).toContainText("You have finished 0 of");
});

const RELEASED = `acks-1-crash acks-0 cut-off-leader all-means-the-isr min-isr-refuses min-isr-hides old-defaults
  delivery-timeout lost-reply reordering idempotence-limits unclean-election auto-created-topic page-cache
  flush-ms racks last-replica-standing commit-before commit-after auto-commit auto-commit-threads
  auto-commit-librdkafka failing-record close-commits commit-async external-offsets new-group retention
  slow-consumer offsets-topic aborted-reads transaction-log exactly-once adding-partitions
  added-partition-latest too-few-partitions too-many-partitions careful challenge-cut challenge-acks-all
  challenge-twice challenge-producer challenge-consumer`.split(/\s+/);

test("the address of each released lesson still opens it", async ({ page }) => {
  for (const id of RELEASED) {
    await page.goto(`./#/lessons/${id}`);
    await expect(narration(page).getByRole("heading")).toHaveText(LISTED.find((entry) => entry.id === id).title);
  }
});

test("an unknown lesson says so, as text", async ({ page }) => {
  await page.goto("./#/lessons/<b>nope");
  await expect(page.getByRole("alert")).toContainText("There is no lesson called");
  await expect(page.getByRole("main").getByRole("listitem")).toHaveCount(LISTED.length);
});

test("a lesson that fails to arrive can be tried again", async ({ page, allowed }) => {
  allowed.errors.push(/Failed to load resource/);
  await page.route("**/racks.toml", (route) => route.abort(), { times: 1 });
  await page.goto("./#/lessons/racks");
  await expect(page.getByRole("alert")).toContainText("could not be loaded");
  await button(page, "Try again").click();
  await expect(narration(page).getByRole("heading")).toHaveText("Three replicas, one rack");
});

for (const colorScheme of ["light", "dark"]) {
  test(`the list and the guide are accessible and fit a phone, ${colorScheme}`, async ({ page }) => {
    await page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
    await page.setViewportSize({ width: 390, height: 844 });
    for (const [address, part, ready] of [
      ["lessons", ".course", "Challenges"],
      ["lessons/commit-after", ".guide", "Make a guess"],
      ["lessons/commit-before", ".guide", "real Kafka"],
      ["lessons/challenge-cut", ".guide", "Not yet"],
    ]) {
      await page.goto(`./#/${address}`);
      if (ready === "real Kafka") await stepToEnd(page);
      await expect(page.locator(part)).toContainText(ready);
      // Preloading would fetch the style sheet's imports from the wrong folder.
      const axe = new AxeBuilder({ page }).options({ preload: false });
      const { violations } = await axe.include(part).analyze();
      expect(violations.map((violation) => violation.id)).toEqual([]);
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
    }
  });
}
