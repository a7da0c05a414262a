import { expect } from "@playwright/test";
import { button, card, field, fill, save, test } from "./fixtures";

test("a live agent changes branch after an edit", async ({ page, project }) => {
  await page.goto(await project.start("demo", "--serve", "--wolves", "200"));
  // While the hunt is paused, the chosen wolf cannot die of its own accord.
  await button(page, "Pause").click();
  await expect(button(page, "Resume")).toBeVisible();
  await page.getByLabel("Map of the world").click();
  await expect(page.getByRole("heading", { name: /^wolf #\d+$/ })).toBeVisible();

  const editAndStep = async (from: string, to: string) => {
    await button(page, "Edit").click();
    await card(page, from).click();
    await fill(field(page, "Check"), to);
    await save(page);
    await button(page, "Agent").click();
    await expect(card(page, to)).toBeVisible();
    await button(page, "Next frame").click();
  };
  await editAndStep("Health.HP <= 0", "Health.HP < -999");
  await expect(card(page, "Health.HP < -999")).toHaveAttribute("data-state", "failure");
  await expect(card(page, "Die")).not.toHaveAttribute("data-state");

  await editAndStep("Health.HP < -999", "Health.HP < 999");
  await expect(card(page, "Die")).toHaveAttribute("data-state", "running");

  await button(page, "Crowd").click();
  await expect(card(page, "Die").locator(".badge")).toHaveText("200");
});
