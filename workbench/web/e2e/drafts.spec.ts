import { renameSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { add, change, comeBack, noProblems, selected, sentry, showFile, source } from "./editing";
import { button, card, fill, save, test } from "./fixtures";

const file = "sentry.bt.yaml";

test("a conflict shows both changes, merges what is apart and asks about the rest", async ({ page, project }) => {
  project.write(file, sentry);
  await page.goto(await project.start("serve", "."));
  await change(page, "Cooldown 4s", "Cooldown", "5s");
  await change(page, "Patrol", "Action", "Stroll");
  project.write(file, sentry.replace("Shoot", "Fire").replace("Patrol", "March"));
  await button(page, "Save").click();
  await expect(page.getByLabel("Changed here")).toContainText("cooldown: 5s");
  await expect(page.getByLabel("Changed on disk")).toContainText("action: Fire");
  await expect(page.getByLabel("Both changed")).toHaveCount(1);
  await expect(button(page, "Merge")).toBeDisabled();
  await button(page, "Take the disk's").click();
  await button(page, "Merge").click();
  await expect(selected(page)).toHaveText("March");
  await save(page);
  const merged = sentry.replace("4s", "5s").replace("Shoot", "Fire").replace("Patrol", "March");
  expect(project.read(file)).toBe(merged);

  // Undo leads back to a draft that lacks the other's change, so that one is in conflict again.
  await button(page, "Undo").click();
  await button(page, "Save").click();
  await expect(page.getByLabel("Changed on disk")).toContainText("action: Fire");
  expect(project.read(file)).toBe(merged);
});

test("edits outlast unfinished text, a load from disk and merge markers", async ({ page, project }) => {
  project.write(file, sentry);
  await page.goto(await project.start("serve", "."));
  await change(page, "Cooldown 4s", "Cooldown", "5s");
  await button(page, "YAML").click();
  await expect(source(page)).toHaveValue(/5s/);
  const unfinished = `${sentry.replace("4s", "5s")}    - {action: [`;
  await fill(source(page), unfinished);
  project.write(file, `<<<<<<< ours\n${sentry}=======\n>>>>>>> theirs\n`);
  await comeBack(page);
  await button(page, "Load it from disk").click();
  await expect(source(page)).toHaveValue(/<<<<<<</);
  project.write(file, sentry.replace("Patrol", "March"));
  await comeBack(page);
  await expect(source(page)).toHaveValue(/March/);

  await button(page, "Undo").click();
  await expect(source(page)).toHaveValue(unfinished);
  await page
    .locator(".problems .row")
    .filter({ hasText: `${file}:11:` })
    .click();
  await expect(source(page)).toBeFocused();
  expect(
    await source(page).evaluate((area: HTMLTextAreaElement) =>
      area.value.slice(area.selectionStart, area.selectionEnd),
    ),
  ).toContain("action: [");
  await button(page, "Undo").click();
  await expect(source(page)).toHaveValue(sentry.replace("4s", "5s"));
  await button(page, "Redo").click();
  await expect(source(page)).toHaveValue(unfinished);
});

test("drafts and undo outlast a killed server, a reload and a closed tab", async ({ page, project, context }) => {
  project.write(file, sentry);
  const url = await project.start("serve", ".");
  await page.goto(url);
  await change(page, "Cooldown 4s", "Cooldown", "5s");
  await project.stop("SIGKILL");
  await card(page, "Patrol").click();
  await add(page, "action");
  await page.keyboard.type("Nap\n");
  await button(page, "YAML").click();
  await expect(page.getByText("This text lacks your latest edits")).toBeVisible();
  const restarted = await project.restart();
  await expect(source(page)).toHaveValue(/Nap/);

  await page.reload();
  await expect(card(page, "Nap")).toBeVisible();
  const other = await context.newPage();
  await other.goto(restarted);
  await change(other, "Shoot", "Action", "Fire");
  await expect(card(page, "Fire")).toBeVisible();
  await other.close();
  await save(page);
  expect(project.read(file)).toBe(`${sentry.replace("4s", "5s").replace("Shoot", "Fire")}    - {action: Nap}\n`);

  await page.reload();
  for (let step = 0; step < 4; step++) await button(page, "Undo").click();
  await save(page);
  expect(project.read(file)).toBe(sentry);
});

test("the selection follows its node, and the edits follow their file", async ({ page, project }) => {
  project.write(file, sentry);
  await page.goto(await project.start("serve", "."));
  await card(page, "Shoot").click();
  project.write(file, sentry.replace("    - guard", "    - {signal: alarm}\n    - guard"));
  await comeBack(page);
  await expect(card(page, "Signal alarm")).toBeVisible();
  await expect(selected(page)).toHaveText("Shoot");

  await change(page, "Shoot", "Action", "Fire");
  renameSync(join(project.dir, file), join(project.dir, "watch.bt.yaml"));
  await button(page, "Save").click();
  await button(page, "Move the edits there").click();
  await expect(button(page, file)).toHaveCount(0);
  await save(page);
  expect(project.read("watch.bt.yaml")).toContain("Fire");
  expect(() => project.read(file)).toThrow();
});

test("comments go with a node that is unwrapped, or cut and pasted into another file", async ({ page, project }) => {
  project.write(file, sentry);
  project.write("wolf.bt.yaml", "root: {selector: [{condition: Fed}]}\n");
  await page.goto(await project.start("serve", "."));
  await card(page, "Guard").click();
  await button(page, "Replace by its child").click();
  await card(page, "Patrol").click();
  await page.keyboard.press("Control+x");
  await showFile(page, "wolf.bt.yaml");
  await page.keyboard.press("Control+v");
  await noProblems(page);
  await button(page, "Save all files").click();
  await expect(page.locator(".unsaved")).toHaveCount(0);
  expect(project.read(file)).toContain("    # by line of sight\n    - cooldown: 4s\n");
  expect(project.read("wolf.bt.yaml")).toContain("    # The usual round.\n    - action: Patrol\n");
});
