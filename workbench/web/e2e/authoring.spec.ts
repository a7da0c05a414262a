import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { expect, type Page } from "@playwright/test";
import { add, enter, noProblems, selected } from "./editing";
import { button, card, field, fill, save, test } from "./fixtures";

const leaves = readFileSync(resolve(import.meta.dirname, "../../../testdata/golden/additions.leaves.json"), "utf8");

/** Types text in which each tab stands for the key. */
async function type(page: Page, text: string) {
  for (const part of text.split(/(\t)/)) await (part === "\t" ? page.keyboard.press("Tab") : page.keyboard.type(part));
}

test("the new nodes are built in their slots, and expressions complete the game's names", async ({ page, project }) => {
  project.write("leaves.json", leaves);
  project.write("guard.bt.yaml", "root:\n");
  await page.goto(await project.start("serve", ".", "--leaves", "leaves.json"));
  const { keyboard } = page;
  await add(page, "guard");
  await expect(card(page, "Guard")).toContainText("needs a test and a child");
  await button(page, "Add the test").click();
  await type(page, "best\nSen\t.Vi\t\n");
  await enter(page, "As", "$foe");
  await field(page, "Declare foe").selectOption("entity");
  await field(page, "By").focus();
  await type(page, "-fo\t.Hea\t.");
  await expect(page.getByRole("listbox").getByRole("option").first()).toContainText("HP");
  await keyboard.press("ArrowDown");
  await keyboard.press("Enter");
  await field(page, "Where").focus();
  await type(page, "not res\tW\t).N\t and Gear.Weapon != ");
  await page.getByRole("option", { name: /^bow/ }).click();

  await button(page, "Add the child").click();
  await type(page, "switch\nGe\t.W\t\n");
  await add(page, "Shoot");
  await field(page, "Case").focus();
  await type(page, "[sw\t, a\t]\n");
  await button(page, "Add a bound parameter").click();
  await fill(field(page, "Name of a bound parameter"), "target");
  await enter(page, "Value of target", "Senses.Enemy");
  await noProblems(page);
  await save(page);
  expect(project.read("guard.bt.yaml")).toBe(`vars:
  foe: {type: entity}
root:
  guard: {best: Senses.Visible, as: $foe, by: -$foe.Health.HP, where: not resource(Weather).Night and Gear.Weapon != bow}
  do:
    switch: Gear.Weapon
    cases:
      - {action: Shoot, case: [sword, axe], bind: {target: Senses.Enemy}}
`);
});

test("a machine is drawn, edited in its diagram, and has its errors on its states", async ({ page, project }) => {
  await page.goto(await project.start("serve", "."));
  await button(page, "New file").click();
  await page.keyboard.type("body\n");
  await button(page, "+ machine").click();
  await button(page, "Add a state").click();
  await page.keyboard.type("attack\n");
  for (const name of ["state", "state2"]) {
    await button(page, "Add a state inside").click();
    await expect(selected(page)).toHaveText(name);
  }
  await field(page, "Next").selectOption("idle");
  await expect(card(page, "state2")).toHaveAttribute("data-state", "error");
  await enter(page, "Duration", "1s");
  await card(page, "idle").click();
  await page.getByLabel("any state").uncheck();
  await button(page, "To attack").click();
  await expect(page.locator(".arrow.to")).toHaveCount(1);
  await expect(page.locator(".arrow.next")).toHaveCount(1);
  await expect(page.locator(".diagram > svg > rect")).toHaveCount(2);
  await enter(page, "Name of the state", "rest");
  await noProblems(page);
  await save(page);
  expect(project.read("body.bt.yaml")).toMatch(/^machine: body\nstates:\n {2}rest: \{to: \[attack\]\}\n/);
  expect(project.read("body.bt.yaml")).toContain("\n          state2: {next: rest, duration: 1s}\n");
});

test("a tree of 5,000 nodes opens readable, and draws only what is in sight", async ({ page, project }) => {
  const branch = (i: number) =>
    `    - sequence:\n${[0, 1, 2, 3].map((j) => `        - action: Act${i}x${j}\n`).join("")}`;
  const text = `root:\n  selector:\n${Array.from({ length: 1000 }, (_, i) => branch(i)).join("")}`;
  project.write("big.bt.yaml", text);
  await page.goto(await project.start("serve", "."));
  const heightOf = async (title: string) => (await card(page, title).boundingBox())?.height;
  await expect(card(page, "Selector")).toBeInViewport({ ratio: 1 });
  expect(await heightOf("Selector")).toBeGreaterThan(35);
  expect(await page.locator(".card").count()).toBeLessThan(300);

  await button(page, "Show the whole tree").click();
  await expect(page.locator(".links .bars").first()).toBeInViewport({ ratio: 0.99 });
  await enter(page, "Find a node", "Act987x3");
  await expect(card(page, "Act987x3")).toBeInViewport({ ratio: 1 });
  expect(await heightOf("Act987x3")).toBeGreaterThan(35);
  await enter(page, "Action", "Last");
  await save(page);
  expect(project.read("big.bt.yaml")).toBe(text.replace("Act987x3", "Last"));
});
