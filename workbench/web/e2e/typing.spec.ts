import { expect } from "@playwright/test";
import { add, comeBack, noProblems, retype, selected, shoot } from "./editing";
import { button, card, field, save, test } from "./fixtures";

const file = "guard.bt.yaml";
const guard = `vars:
  n: 3 # tries
  m: 1
root:
  selector:
    - signal: noise
      # Older ones are stale.
      within: 2s # by ear
      name: listen

    - cooldown: 4s # tuned
      do: {action: Wait}
---
machine: legs
states:
  aim: {duration: 1s, next: rest} # briefly
  rest:
    lock: 1s # at least
    to: [aim]
`;

test("retyping a value changes only that value", async ({ page, project }) => {
  project.write(file, guard);
  await page.goto(await project.start("serve", "."));
  await retype(page, "Default of n", "12");
  await card(page, "listen").click();
  await retype(page, "Within", "");
  await save(page);
  expect(project.read(file)).toContain("    # Older ones are stale.\n    # by ear\n    - signal: noise\n");
  await page.keyboard.type("5s");
  await card(page, "Cooldown 4s").click();
  await field(page, "Kind").selectOption("retry");
  await button(page, "legs").click();
  await card(page, "aim").click();
  await retype(page, "Duration", "2s");
  await card(page, "rest").click();
  await retype(page, "Lock", "3s");
  await save(page);
  const changes = {
    "n: 3": "n: 12",
    "within: 2s": "within: 5s",
    "cooldown: 4s": "retry: 3",
    "duration: 1s": "duration: 2s",
    "lock: 1s": "lock: 3s",
  };
  expect(project.read(file)).toBe(Object.entries(changes).reduce((text, [from, to]) => text.replace(from, to), guard));
});

test("keys that are typed for a field never act as shortcuts", async ({ page, project }) => {
  const { keyboard } = page;
  project.write(file, guard);
  project.write("boss.bt.yaml", "root: {subtree: nap}\n---\nname: nap\nparams: {time: 1s}\nroot: {wait: $time}\n");
  await page.goto(await project.start("serve", "."));
  await button(page, "Add a variable").click();
  await keyboard.type("mood\n");
  await card(page, "nap").click();
  await page.getByRole("button", { name: "+ time" }).first().click();
  await keyboard.type("21");
  await keyboard.press("Backspace");
  await keyboard.type("s");
  await save(page);
  expect(project.read("boss.bt.yaml")).toContain(
    "vars:\n  mood: {type: float}\nroot: {subtree: nap, with: {time: 2s}}\n",
  );

  // A click into the next field renames the state.
  await button(page, file).click();
  await button(page, "legs").click();
  await card(page, "rest").click();
  await retype(page, "Name of the state", "idle");
  await retype(page, "Lock", "2s");
  await expect(card(page, "idle")).toContainText("lock 2s");
  await save(page);

  // Another program takes the node away while its field has the focus.
  await button(page, "guard").click();
  await card(page, "listen").click();
  await field(page, "Label").click();
  project.write(file, "root: {selector: [{action: Wait}]}\n");
  await comeBack(page);
  await expect(card(page, "listen")).toBeHidden();
  await keyboard.type("2a\n");
  await expect(field(page, "Add a node")).not.toBeFocused();

  await add(page, "wait");
  await expect(selected(page)).toHaveText("Wait 1s");
  await keyboard.press("Enter");
  await add(page, "Wait");
  await expect(selected(page)).toHaveText("Wait");
});

test("a merge follows the branches that have moved", async ({ page, project }) => {
  const branch = (name: string, time: string) =>
    `    # ${name}.\n    - cooldown: ${time}\n      do:\n        action: ${name}\n`;
  const tree = (...branches: string[]) => `root:\n  selector:\n${branches.join("\n")}`;
  project.write(file, tree(branch("Bite", "4s"), branch("Howl", "4s"), branch("Nap", "9s")));
  await page.goto(await project.start("serve", "."));
  await card(page, "Howl").click();
  await retype(page, "Action", "Bark\n");
  await page.keyboard.press("ArrowLeft");
  await page.keyboard.press("Alt+ArrowUp");
  project.write(file, tree(branch("Bite", "5s"), branch("Howl", "6s"), branch("Nap", "9s")));
  await button(page, "Save").click();
  await expect(page.getByText("The changes do not overlap")).toBeVisible();
  await button(page, "Merge").click();
  await save(page);
  expect(project.read(file)).toBe(
    tree(branch("Howl", "6s").replace(": Howl", ": Bark"), branch("Bite", "5s"), branch("Nap", "9s")),
  );
});

test("a large machine fits the screen, and Find leads to a state", async ({ page, project }) => {
  const states = Array.from({ length: 13 }, (_, i) => `  s${i}: {to: [s${(i + 1) % 13}, s${(i + 3) % 13}]}\n`);
  project.write("body.bt.yaml", `machine: body\nstates:\n${states.join("")}`);
  await page.goto(await project.start("serve", "."));
  await noProblems(page);
  const allInReach = async () => {
    for (const state of await page.locator(".card").all()) {
      await expect(state).toBeInViewport({ ratio: 0.99 });
      await state.click({ trial: true });
    }
  };
  await expect(page.locator(".card")).toHaveCount(13);
  await allInReach();
  await shoot(page, "machine");

  await page.keyboard.type("/s12\n");
  await expect(card(page, "s0")).not.toBeInViewport();
  await expect(card(page, "s12")).toBeInViewport({ ratio: 0.99 });
  await field(page, "Find in the folder").pressSequentially("s0");
  await button(page, "s0 state of body").click();
  await page.locator(".hit .row").filter({ hasText: "s0" }).click();
  await expect(card(page, "s0")).toBeInViewport({ ratio: 0.99 });
  await button(page, "Show the whole machine").click();
  await allInReach();
});
