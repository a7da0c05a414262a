// What the editor's tests share.
import { expect, type Page } from "@playwright/test";
import { button, card, field, fill } from "./fixtures";

export const sentry = `# Keeps watch.
root:
  reactive_selector:
    - guard: {condition: SeesPlayer}   # by line of sight
      do:
        cooldown: 4s
        do: {action: Shoot}
    # The usual round.
    - action: Patrol
`;

/** Adds a node by the keyboard alone. */
export async function add(page: Page, kind: string) {
  await expect(field(page, "Add a node")).toBeVisible();
  await page.keyboard.type(`a${kind}\n`);
}

/** Types a new value for the node with this title. */
export async function change(page: Page, title: string, label: string, text: string) {
  await card(page, title).click();
  await enter(page, label, text);
}

export async function enter(page: Page, label: string, text: string) {
  await fill(field(page, label), text);
  await page.keyboard.press("Enter");
}

export const source = (page: Page) => page.getByLabel("YAML source");

export const selected = (page: Page) => page.locator(".card[data-selected] .title");

export const noProblems = (page: Page) => expect(page.getByText("No problems")).toBeVisible();

/** The page looks at the disk when the user comes back to it. */
export const comeBack = (page: Page) => page.evaluate(() => dispatchEvent(new Event("focus")));

export async function showFile(page: Page, path: string) {
  await button(page, path).click();
  await expect(button(page, path)).toHaveAttribute("aria-current", "true");
}

/** Empties a field key by key, and types another text. */
export async function retype(page: Page, label: string, text: string) {
  const input = field(page, label);
  await input.click();
  await page.keyboard.press("End");
  for (const _ of await input.inputValue()) await page.keyboard.press("Backspace");
  await page.keyboard.type(text);
}

/** Keeps a picture of the page in each theme, if THICKET_SHOTS names a folder. */
export async function shoot(page: Page, name: string) {
  for (const colorScheme of process.env.THICKET_SHOTS ? (["dark", "light"] as const) : []) {
    await page.emulateMedia({ colorScheme });
    await page.waitForTimeout(400); // the camera glides
    await page.screenshot({ path: `${process.env.THICKET_SHOTS}/${name}-${colorScheme}.png`, animations: "disabled" });
  }
}
