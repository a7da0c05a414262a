// What the debugger's tests share.
import { expect, type Page } from "@playwright/test";
import { button, card } from "./fixtures";

export const section = (page: Page, name: string) => page.getByRole("region", { name, exact: true });
export const notice = (page: Page, text: string) => page.getByRole("status").filter({ hasText: text });
export const heading = (page: Page, name: string) => page.getByRole("heading", { name, exact: true });

export async function breakOn(page: Page, title: string) {
  await card(page, title).click();
  await button(page, "Break").click();
  await expect(card(page, title).getByTitle("Breakpoint")).toBeVisible();
}
