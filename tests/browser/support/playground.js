// What the specs do again and again, through the controls that a user has. Where a function takes
// a page to look in, a frame or a figure will do too.
import { readFileSync } from "node:fs";
import { expect } from "@playwright/test";

export const button = (page, name) => page.getByRole("button", { name, exact: true });
export const count = (page, field) => page.locator(`[data-count="${field}"]`);
export const panel = (page, name) => page.locator(`[data-panel="${name}"]`);
export const slider = (page, name) => page.getByRole("slider", { name, exact: true });
export const radio = (page, name) => page.getByRole("radio", { name, exact: true });
export const clock = (page) => page.locator(".clock .now:not(#still *)");
export const seconds = async (page) => (await clock(page).textContent()).split(":").reduce((sum, part) => sum * 60 + Number(part), 0);
export const pins = (page) => page.locator(".pin .head");

export const SOME = /^[1-9]\d*$/;

/** A small laptop, and a phone less the browser's own bars. */
export const LAPTOP = { width: 1280, height: 650 };
export const PHONE = { width: 390, height: 664 };

/** Opens the playground, paused. */
export async function open(page) {
  await page.goto("./");
  await button(page, "Pause").click();
}

/** Moves the playhead to a share of the run, from 0 to 1. */
export async function scrub(page, share) {
  await slider(page, "Playhead").fill(String(Math.round(share * 1000)));
  await expect(page.locator(".clock")).toHaveAttribute("aria-busy", "false");
}

/** Runs a scenario through the editor, keeping the playhead. */
export async function load(page, toml) {
  await button(page, "File").click();
  await page.getByLabel("Scenario, as TOML or JSON").fill(toml);
  await button(page, "Run").click();
  await expect(page.getByRole("dialog")).toBeHidden();
}

/** The scenario as the editor shows it. */
export async function scenarioText(page) {
  await button(page, "File").click();
  const text = await page.getByLabel("Scenario, as TOML or JSON").inputValue();
  await page.keyboard.press("Escape");
  await expect(page.getByRole("dialog")).toBeHidden();
  return text;
}

/** Picks an item from the menu of a broker, client, rack or partition. */
export async function pick(page, owner, item) {
  await button(page, `More for ${owner}`).click();
  await button(page.getByRole("dialog"), item).click();
}

/** The opening scenario with its leader crashed at 8 s, paused at 20 s. */
export async function openWithLoss(page) {
  await open(page);
  await scrub(page, 0.2);
  await button(page, "Crash broker 1").click();
  await scrub(page, 0.5);
  await expect(count(page, "lost")).toHaveText(SOME);
}

/** Opens the event log, which takes the place of any story or list. */
export async function showEvents(page) {
  await button(page, "Records and events").click();
  await button(page, "Events").click();
}

/** Presses Tab until `target` has the focus. */
export async function tabTo(page, target, key = "Tab") {
  for (let presses = 0; presses < 150; presses++) {
    if (await target.evaluate((element) => element === document.activeElement)) return;
    await page.keyboard.press(key);
  }
  throw new Error(`${key} never reaches ${target}`);
}

export async function expectToAdvance(scope) {
  const before = await clock(scope).textContent();
  await expect(clock(scope)).not.toHaveText(before);
}

/** Lets a number of frames pass, to see that something does not move. */
export function frames(page, number = 20) {
  return page.evaluate(async (left) => {
    while (left--) await new Promise(requestAnimationFrame);
  }, number);
}

/** The text of the file that `action` makes the page save. */
export async function downloadOf(page, action) {
  const [download] = await Promise.all([page.waitForEvent("download"), action()]);
  return readFileSync(await download.path(), "utf8");
}
