import { expect, type Locator, type Page } from "@playwright/test";
import { add, sentry } from "./editing";
import { button, card, field, fill, save, test } from "./fixtures";

async function drag(page: Page, from: Locator, to: Locator, y: number) {
  await from.hover();
  await page.mouse.down();
  const box = await to.boundingBox();
  if (!box) throw new Error("The target is not shown.");
  await page.mouse.move(box.x + box.width / 2, box.y + box.height * y, { steps: 6 });
  await page.mouse.up();
}

test("a tree built from nothing has the hash of the one written by hand", async ({ page, project }) => {
  await page.goto(await project.start("serve", "."));
  await button(page, "New file").click();
  await page.keyboard.type("built\n");
  for (const [kind, name] of [
    ["reactive selector"],
    ["action", "Patrol"],
    ["guard"],
    ["condition", "SeesPlayer"],
    ["cooldown", "4s"],
    ["action", "Shoot"],
  ] as const) {
    await add(page, kind);
    if (name) await page.keyboard.type(`${name}\n`);
  }
  await card(page, "Guard").click();
  await page.keyboard.press("Alt+ArrowUp");
  await save(page);

  project.write("sentry.bt.yaml", sentry);
  const expected = project.hashOf("sentry.bt.yaml");
  expect(project.hashOf("built.bt.yaml")).toBe(expected);
  await page.reload();
  await expect(page.getByTestId("hash")).toHaveAttribute("title", expected);
});

test("an error shows on its node, and undo clears it", async ({ page, project }) => {
  project.write("sentry.bt.yaml", sentry);
  await page.goto(await project.start("serve", "."));
  await card(page, "Cooldown 4s").click();
  await fill(field(page, "Cooldown"), "4");
  await expect(card(page, "Cooldown 4")).toHaveAttribute("data-state", "error");
  await expect(card(page, "Cooldown 4")).toContainText("unit");
  await expect(page.locator(".card[data-state]")).toHaveCount(1);
  await button(page, "Undo").click();
  await expect(page.getByText("No problems")).toBeVisible();
});

test("a dragged node takes its comment along, and a file that changed is left alone", async ({ page, project }) => {
  project.write("sentry.bt.yaml", sentry);
  await page.goto(await project.start("serve", "."));
  await drag(page, card(page, "Patrol"), card(page, "Guard"), 0.1);
  await save(page);
  const round = "    # The usual round.\n    - action: Patrol\n";
  expect(project.read("sentry.bt.yaml")).toBe(sentry.replace(round, "").replace("    - guard", `${round}    - guard`));

  await drag(page, card(page, "Reactive selector").locator(".plug"), card(page, "Shoot"), 0.5);
  await expect(card(page, "Cooldown 4s")).toHaveAttribute("data-state", "error");
  project.write("sentry.bt.yaml", "root: {action: Sleep}\n");
  await button(page, "Save").click();
  await expect(page.getByRole("alert")).toContainText("changed on disk");
  await button(page, "Load it from disk").click();
  await expect(card(page, "Sleep")).toBeVisible();
});

test("a tree is stepped with results set by hand", async ({ page, project }) => {
  project.write("sentry.bt.yaml", sentry);
  await page.goto(await project.start("serve", "."));
  await button(page, "Step").click();
  await button(page, "SeesPlayer: success").click();
  await button(page, "Shoot: success").click();
  await button(page, "Tick").click();
  await expect(card(page, "Shoot")).toHaveAttribute("data-state", "success");
  await button(page, "Tick").click();
  await expect(card(page, "Cooldown 4s")).toContainText("cooling down, 3.9s left");
  await expect(card(page, "Patrol")).toHaveAttribute("data-state", "running");
  await button(page, "Earlier frame").click();
  await expect(card(page, "Shoot")).toHaveAttribute("data-state", "success");
});

test("names and reasons are text, never markup", async ({ page, project }) => {
  const markup = "<b id=injected>x</b>";
  project.write("odd.bt.yaml", `vars: {mood: "${markup}"}\nroot: {name: "${markup}", check: '$mood == "calm"'}\n`);
  await page.goto(await project.start("serve", "."));
  await expect(card(page, markup)).toBeVisible();
  await expect(page.locator("#injected")).toHaveCount(0);
  await button(page, "Step").click();
  await button(page, "Tick").click();
  await expect(page.locator(".reason")).toContainText(markup);
  await expect(page.locator("#injected")).toHaveCount(0);
});

test("a parameter of several lines is edited as it is, and undo works from a dropdown", async ({ page, project }) => {
  const text = "root:\n  action: Say\n  with:\n    lines: |\n      One\n      Two\n";
  project.write("say.bt.yaml", text);
  await page.goto(await project.start("serve", "."));
  await card(page, "Say").click();
  await page.getByLabel("Value of lines").press("Control+End");
  await page.keyboard.type('"Three"\n');
  await field(page, "Kind").selectOption("condition");
  await field(page, "Kind").press("Control+z");
  await save(page);
  expect(project.read("say.bt.yaml")).toBe(`${text}      "Three"\n`);
});
