import { expect } from "@playwright/test";
import { comeBack, enter, noProblems, selected, showFile } from "./editing";
import { button, card, field, fill, save, test } from "./fixtures";

const folder = {
  "boss.bt.yaml": `vars:
  foe: {type: entity} # the nearest
  rage: 0.0
  alarm: {type: bool, scope: shared}
root:
  selector:
    - {subtree: chase, with: {prey: $foe, cue: noise}}
    # When all else fails.
    - name: sulk
      sequence:
        - check: $alarm and $foe.Health.HP > $rage and Mood.Word != "$foe"
        - set: {rage: $rage + 1}
        - request_state: idle
        - wait_state: bite
`,
  "chase.bt.yaml": `params:
  prey: {type: entity}
  cue: {type: symbol, default: noise}
vars:
  alarm: {type: bool, scope: shared}
root:
  sequence:
    - wait_for: $cue
    - {on_signal: noise, do: {action: Run, bind: {to: $prey.Pos, fast: not $alarm}}}
`,
  "machine.bt.yaml": `machine: body
initial: idle
states:
  idle: {to: [bite]}
  bite: {duration: 1s, next: idle, to: [idle]}
`,
};

test("each sort of name is renamed in every file, as one step", async ({ page, project }) => {
  for (const [name, text] of Object.entries(folder)) project.write(name, text);
  const onDisk = () => Object.keys(folder).map(project.read).join("");
  const other =
    "machine: door\nstates: {idle: {}, open: {}}\n---\nroot: {sequence: [{in_state: idle}, {in_state: open}]}\n";
  project.write("other.bt.yaml", other);
  await page.goto(await project.start("serve", "."));
  await enter(page, "Name of the variable foe", "rage");
  await expect(page.locator(".toast")).toContainText("already");

  let expected = onDisk();
  for (const [chip, from, to] of [
    ["$foe variable of boss", /(?<!"\$)foe/g, "enemy"],
    ["$alarm variable", /alarm/g, "siren"],
    ["$prey variable of chase", /prey/g, "quarry"],
    ["noise signal", /noise/g, "sound"],
    ["idle state of body", /idle/g, "rest"],
    ["chase tree", /chase/g, "hunt"],
  ] as const) {
    await fill(field(page, "Find in the folder"), chip.split(" ")[0] ?? "");
    await button(page, chip).click();
    await enter(page, "Rename everywhere", to);
    expected = expected.replace(from, to);
  }
  await noProblems(page);
  await save(page);
  expect(onDisk()).toBe(expected.replace("params:", "name: hunt\nparams:"));
  expect(project.read("other.bt.yaml")).toBe(other);

  await page.locator(".hit .row").filter({ hasText: "hunt" }).click();
  await expect(selected(page)).toHaveText("hunt");
  await button(page, "Undo").click();
  await expect(page.locator(".unsaved")).toHaveCount(2);
  await save(page);
  expect(onDisk()).toBe(expected.replace("hunt", "chase"));
});

test("a branch moves into a subtree without changing the hash, and can be switched off", async ({ page, project }) => {
  for (const [name, text] of Object.entries(folder)) project.write(name, text);
  await page.goto(await project.start("serve", "."));
  const hash = page.getByTestId("hash");
  const before = (await hash.getAttribute("title")) ?? "";
  await card(page, "sulk").click();
  await page.keyboard.type("msulking\n");
  await save(page);
  expect(project.read("boss.bt.yaml")).toContain(`    - {subtree: sulking, with: {foe: $foe, rage: $rage}}
---
name: sulking
params:
  foe: {type: entity}
  rage: {type: float, default: 0.0, out: true}
vars:
  alarm: {type: bool, scope: shared}
# When all else fails.
root:
  name: sulk
`);
  await page.reload();
  await expect(hash).toHaveAttribute("title", before);

  await card(page, "sulking").click();
  await page.keyboard.press("o");
  await expect(card(page, "sulking")).toHaveAttribute("data-off");
  await expect(hash).not.toHaveAttribute("title", before);
  await noProblems(page);
});

test("files are renamed and deleted, and problems come from all of them", async ({ page, project }) => {
  project.write("boss.bt.yaml", "include: [nap.bt.yaml]\nroot: {subtree: nap}\n");
  project.write("nap.bt.yaml", "root: {wait: 1s}\n");
  const before = project.snapshot();
  await page.goto(await project.start("serve", "."));
  await button(page, "New file").click();
  await page.keyboard.type("../up\n");
  await expect(page.locator(".toast")).toContainText("not the name of a visible file");

  await showFile(page, "nap.bt.yaml");
  await button(page, "Rename the file").click();
  await page.keyboard.type("lib/rest.yaml\n");
  await expect(page.locator(".toast")).toContainText("Deleted nap.bt.yaml");
  expect(project.read("lib/rest.bt.yaml")).toBe("name: nap\nroot: {wait: 1s}\n");
  expect(project.read("boss.bt.yaml")).toContain("[lib/rest.bt.yaml]");

  await button(page, "Delete the file").click();
  await expect(page.locator(".toast")).toContainText(
    "Not deleted, since the folder would no longer bake. boss.bt.yaml",
  );
  await button(page, "Undo").click();
  await project.expectFiles(before);

  project.write("nap.bt.yaml", "name: doze\nroot: {wait: 1s}\n");
  await comeBack(page);
  await page.locator(".problems .row").filter({ hasText: 'unknown tree "nap"' }).click();
  await expect(selected(page)).toHaveText("nap");
});

test("an imported file shows its importer's problems, and is saved in its place", async ({ page, project }) => {
  const nodes = { a: { id: "a", name: "Open", category: "action" }, b: { id: "b", name: "Stray", category: "action" } };
  project.write(
    "door.json",
    JSON.stringify({ version: "0.3.0", scope: "tree", id: "t", title: "door", root: "a", nodes }),
  );
  project.write("odd.xml", '<root BTCPP_format="4"><BehaviorTree ID="Odd"><Inverter/></BehaviorTree></root>');
  await page.goto(await project.start("serve", "."));
  await expect(page.locator(".problems")).toContainText("orphan");
  await showFile(page, "odd.xml");
  await expect(page.locator(".empty")).toContainText("Inverter");

  await showFile(page, "door.json");
  await card(page, "Open").click();
  await enter(page, "Action", "Kick");
  const before = project.snapshot();
  page.on("dialog", (dialog) => dialog.accept());
  await save(page);
  expect(project.read("door.bt.yaml")).toContain("Kick");
  await expect(button(page, "door.json")).toHaveCount(0);

  // Undo brings back the file, and the edit as a draft.
  await button(page, "Undo").click();
  await project.expectFiles(before);
  await expect(card(page, "Kick")).toBeVisible();
  await expect(page.locator(".unsaved")).toHaveCount(1);
  await button(page, "Undo").click();
  await expect(page.locator(".unsaved")).toHaveCount(0);

  project.write("door.bt.yaml", "root: {action: Slam}\n");
  await comeBack(page);
  await button(page, "Delete the original").click();
  await expect(button(page, "door.json")).toHaveCount(0);
  await expect(card(page, "Slam")).toBeVisible();
});
