import { expect } from "@playwright/test";
import { heading, notice, section } from "./debugging";
import { retype, shoot } from "./editing";
import { button, card, field, test } from "./fixtures";

const file = "camp.bt.yaml";
const views = ["Edit", "Step", "Crowd", "Agent"];

test("the game follows the folder, and every view says so while it cannot", async ({ page, project }) => {
  const url = await project.startCamp();
  project.replace(file, "{action: Walk, with: {speed: 2}}", "{wait: 50s}");
  await page.waitForTimeout(1000); // no page is open
  await page.goto(url);
  await expect(card(page, "Wait 50s")).toBeVisible();
  await expect(section(page, "Restarted").getByRole("button")).toHaveText(["#1", "#2", "#3"]);

  project.replace(file, "action: Shoot", "action: Shot");
  for (const view of views) {
    await button(page, view).click();
    await expect(notice(page, "The game runs an older version of guard")).toContainText('"Shot"');
    if (view === "Edit") await expect(card(page, "Shot")).toBeVisible();
    await shoot(page, `lag-${view}`);
  }
  await expect(card(page, "Shoot")).toBeVisible();
  project.replace(file, "action: Shot", "action: [");
  await expect(notice(page, "The game runs older trees")).toContainText(`${file}:`);
  project.replace(file, "action: [", "action: Walk");
  await expect(notice(page, "The game runs")).toBeHidden();
  await expect(card(page, "Walk")).toBeVisible();
});

test("reloads and new trees are part of an agent's history, with their halts", async ({ page, project }) => {
  await page.goto(await project.startCamp());
  const events = section(page, "In this frame");
  await retype(page, "Entity ID", "2\n");
  await expect(events).toContainText("Walk");
  project.replace(file, "{action: Walk, with: {speed: 2}}", "{wait: 50s}");
  await expect(card(page, "Wait 50s")).toHaveAttribute("data-state", "running");
  project.order("demote 2");
  await expect(heading(page, "errand #2")).toBeVisible();
  await button(page, "Pause").click();
  await expect(button(page, "Resume")).toBeVisible();
  await button(page, "Next frame").click();
  await page.waitForTimeout(300); // the frame arrives

  await button(page, "Previous change").click();
  await expect(events).toContainText('wait 50sthe game gave it the tree "errand"');
  await button(page, "Previous change").click();
  await expect(events).toContainText(/action Walkrestarted by a reload: .*action Walk\) is gone/);
  await expect(section(page, "Restarted").getByRole("button")).toHaveText(["#1", "#2", "#3"]);
  await shoot(page, "halt");
});

test("all views work in a pause menu, and nobody is ticked", async ({ page, project }) => {
  const url = await project.startCamp();
  await page.waitForTimeout(300); // some frames pass
  project.order("menu 1");
  await page.goto(url);
  await expect(page.locator(".game-status")).toContainText("Not ticking");
  const status = (await page.locator(".game-status").textContent()) ?? "";
  await retype(page, "Entity ID", "2\n");
  await expect(card(page, "Walk")).toHaveAttribute("data-state", "running");
  await retype(page, "$nerve", "8\n");
  await expect(button(page, "Set")).toBeHidden();
  await expect(field(page, "$nerve")).toHaveValue("8");
  await shoot(page, "menu");
  await button(page, "Crowd").click();
  await expect(card(page, "Walk").locator(".badge")).toHaveText("3");
  await button(page, "Edit").click();
  await card(page, "Shoot").click();
  await retype(page, "Label", "fire");
  await page.keyboard.press("Control+s");
  await expect(page.locator(".toast")).toContainText("Reloaded guard.");
  await expect(page.locator(".game-status")).toHaveText(status);
  project.order("menu 0");
  await expect(page.locator(".game-status")).toContainText("Live");
});

test("an agent on Ark is watched through a rollback, a restore and a reload", async ({ page, project }) => {
  const tree = "vars: {n: 0}\nroot: {sequence: [{set: {n: $n + 1}}, {name: rest, wait: 2s}]}\n";
  await page.goto(await project.startOnArk(tree));
  const obey = (orders: string) => orders.split(" ").forEach(project.order);
  const expectAt = async (frame: number, n: number) => {
    await expect(page.locator(".clock")).toContainText(`Frame ${frame}`);
    await expect(field(page, "$n")).toHaveValue(String(n));
    await expect(page.getByLabel("Frame", { exact: true })).toHaveAttribute("max", String(frame - 2));
  };
  obey("tick");
  await section(page, "Agents").getByRole("button").click();
  await expect(heading(page, "clock #2")).toBeVisible();
  obey("tick save tick tick snapshot tick tick tick");
  await expectAt(7, 3);
  obey("rollback");
  await expectAt(4, 2);
  obey("tick");
  await expectAt(5, 2);
  obey("restore tick");
  await expectAt(3, 1);
  await expect(card(page, "rest")).toHaveAttribute("data-state", "success");

  project.replace("clock.bt.yaml", "rest, wait: 2s", "doze, wait: 9s");
  await expect(card(page, "doze")).toBeVisible();
  await expect(section(page, "In this frame")).toContainText('tree "clock" was reloaded');
});
