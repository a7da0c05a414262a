import { expect } from "@playwright/test";
import { noProblems, shoot, showFile } from "./editing";
import { button, card, field, fill, save, test } from "./fixtures";

const melee = `name: melee
params:
  damage: {type: int}
  rest: {type: duration, default: 2s}
root: {sequence: [{action: Strike, with: {damage: $damage}}, {wait: $rest}]}
`;

test("a tree that is like a template is made and tuned in its form", async ({ page, project }) => {
  project.write("mobs.bt.yaml", `${melee}---\nname: orc\nlike: melee\nwith: {damage: 12} # from the table\n`);
  await page.goto(await project.start("serve", "."));
  await showFile(page, "mobs.bt.yaml");
  const tab = (name: string) => page.locator(".tabs").getByRole("button", { name });
  await expect(button(page, "Add a variable")).toBeVisible();
  await expect(field(page, "Like")).toHaveCount(0);

  await tab("orc").click();
  await expect(field(page, "Like")).toHaveValue("melee");
  await expect(button(page, "Add a variable")).toHaveCount(0);
  await fill(field(page, "Value of damage"), "hard");
  await expect(page.locator(".complaint")).toContainText("damage");
  await fill(field(page, "Value of damage"), "15");
  await noProblems(page);
  await shoot(page, "template");

  await button(page, "+ tree").click();
  await fill(field(page, "Like"), "orc");
  await button(page, "+ rest duration").click();
  await page.keyboard.type("1s");
  await noProblems(page);
  await save(page);
  expect(project.read("mobs.bt.yaml")).toMatch(
    /with: \{damage: 15\} # from the table\n---\nname: tree\nlike: orc\nwith:\s+\{?rest: 1s/,
  );
  project.check();

  await button(page, "Open the template").click();
  await expect(field(page, "Name")).toHaveValue("orc");
  await button(page, "Open the template").click();
  await expect(card(page, "Strike")).toBeVisible();
});
