import { expect } from "@playwright/test";
import { card, field, fill, save, test } from "./fixtures";

test("the editor outlives its server, and a stranger's page stays out", async ({ page, project, browser }) => {
  project.write("cat.bt.yaml", "root: {action: Nap}\n");
  const url = await project.start("serve", ".");
  await page.goto(url);
  await card(page, "Nap").click();
  await project.stop("SIGKILL");
  await fill(field(page, "Action"), "Purr");
  await expect(page.getByText("This page reconnects by itself")).toBeVisible();

  await project.restart();
  await expect(page.getByText("This page reconnects by itself")).toBeHidden();
  await save(page);
  expect(project.read("cat.bt.yaml")).toBe("root: {action: Purr}\n");

  await project.restart();
  await page.reload();
  await expect(card(page, "Purr")).toBeVisible();

  const stranger = await browser.newPage();
  await stranger.goto(url);
  await expect(stranger.getByText("the token is missing or stale")).toBeVisible();
  await stranger.close();
});
