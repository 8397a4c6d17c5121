// What the specs of the "Check my config" page share.
import AxeBuilder from "@axe-core/playwright";
import { expect } from "@playwright/test";
import { button, radio } from "./playground.js";

/** A whole search, in an unoptimised build on a slow machine. */
export const SEARCH = { timeout: 240_000 };
export const SECRET = "hunter2-not-real";

export const box = (page) => page.getByRole("textbox", { name: "pasted text", exact: true });
export const paste = (page, text) => box(page).fill(text);
export const press = (scope, name) => button(scope, name).click();
export const headline = (page) => page.locator("#check-answer");
export const verdicts = (page) => page.getByRole("table", { name: "Verdicts by application and topic" });
export const finding = (page, name) => page.locator(`[data-finding~="${name}"]`).first();
export const guarantee = (page, name) => page.locator(`[data-guarantee="${name}"]`);
export const setting = (page, name) => page.getByRole("row").filter({ has: page.getByRole("rowheader", { name, exact: true }) });

/** The outcomes of a guarantee, by its heading, in the rows that have `text`. */
export const cell = (page, heading, text = "") =>
  verdicts(page).getByRole("row").filter({ hasText: text }).locator(`[data-heading="${heading}"]`);

/** Opens the page, set to try one fault, which is quick. */
export async function openCheck(page) {
  await page.goto("./#/check");
  await radio(page, "1").check();
}

export const finished = (page) => expect(button(page, "Save report")).toBeVisible(SEARCH);

export async function check(page, text) {
  await paste(page, text);
  await press(page, "Check");
  await finished(page);
}

export async function drop(page, name, text) {
  const dataTransfer = await page.evaluateHandle(
    ([name, text]) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([text], name));
      return transfer;
    },
    [name, text],
  );
  await page.locator(".check").dispatchEvent("drop", { dataTransfer });
}

/** Drops a real folder, since a script cannot make the entries of one. It takes Chromium. */
export async function dropFolder(page, folder) {
  const { x, y } = await page.locator("#check-inputs").boundingBox();
  const session = await page.context().newCDPSession(page);
  const data = { items: [], files: [folder], dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"]) await session.send("Input.dispatchDragEvent", { type, x, y, data });
}

/** All that the browser keeps of the page, as text. */
export const kept = (page) => page.evaluate(() => JSON.stringify([location.href, history.state, localStorage, sessionStorage]));

export async function expectAccessible(page) {
  for (const colorScheme of ["dark", "light"]) {
    await page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
    // Preloading would look for imported style sheets beside the page, and not beside their importer.
    const { violations } = await new AxeBuilder({ page }).options({ preload: false }).analyze();
    expect(violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`)).toEqual([]);
  }
}
