import { expect } from "@playwright/test";
import { noProblems, retype, selected, shoot, showFile } from "./editing";
import { button, card, field, test } from "./fixtures";

for (const [folder, opened, other] of [
  ["groot", "sentry.xml", "moves.xml"],
  ["groot", "moves.xml", "sentry.xml"],
  ["unity", "Assets/Trees/Forage.asset", "Assets/Trees/Boar.asset"],
] as const) {
  test(`${opened} is converted together with ${other}, and undo brings both back`, async ({ page, project }) => {
    project.copy(`testdata/import/${folder}`);
    project.write("user.bt.yaml", `include: [${opened}] # theirs\nroot: {wait: 1s}\n`);
    const native = (path: string) => path.replace(/\.\w+$/, ".bt.yaml");
    const [before, hash] = [project.snapshot(), project.hashOf(other)];
    await page.goto(await project.start("serve", "."));
    await showFile(page, opened);
    await expect(page.locator(".banner")).toContainText(`converts ${other} too`);
    await shoot(page, "imported");
    page.once("dialog", (dialog) => dialog.accept());
    await button(page, "Save").click();
    await expect(button(page, other)).toHaveCount(0);
    await expect(page.locator(".toast")).toContainText("Deleted");
    project.check();
    expect(project.hashOf(native(other))).toBe(hash);
    expect(project.read("user.bt.yaml")).toContain(`[${native(opened)}] # theirs`);
    const converted = project.snapshot();

    await page.reload();
    for (const [way, files] of [
      ["Undo", before],
      ["Redo", converted],
      ["Undo", before],
    ] as const) {
      await button(page, way).click();
      await project.expectFiles(files);
      await expect(page.locator(".unsaved")).toHaveCount(0);
    }
  });
}

test("XML files that call each other without an include are converted together", async ({ page, project }) => {
  project.copy("testdata/import/groot");
  project.replace("sentry.xml", '<include path="moves.xml"/>', "");
  const hash = project.hashOf(".");
  await page.goto(await project.start("serve", "."));
  await showFile(page, "moves.xml");
  page.once("dialog", (dialog) => dialog.accept());
  await button(page, "Save").click();
  await project.expectFiles(["moves.bt.yaml", "sentry.bt.yaml"]);
  expect(project.hashOf(".")).toBe(hash);
});

test("a project file, and a file that includes more than it calls, are converted along", async ({ page, project }) => {
  const xml = (body: string) => `<root BTCPP_format="4">${body}</root>`;
  project.write("idle.xml", xml('<BehaviorTree ID="Idle"><Action ID="Nap"/></BehaviorTree>'));
  project.write("main.xml", xml('<include path="idle.xml"/><BehaviorTree ID="Main"><Action ID="Go"/></BehaviorTree>'));
  project.write("all.btproj", xml('<include path="main.xml"/>'));
  await page.goto(await project.start("serve", "."));
  await showFile(page, "idle.xml");
  page.once("dialog", (dialog) => dialog.accept());
  await button(page, "Save").click();
  await project.expectFiles(["idle.bt.yaml", "main.bt.yaml"]);
  project.check();
});

test("undo brings back a deleted file that the editor could not have written", async ({ page, project }) => {
  const files = {
    "odd.xml": '<root BTCPP_format="4"><BehaviorTree ID="Odd"><Inverter/></BehaviorTree></root>',
    "torn.bt.yaml": "root: [unclosed\n",
    "wide.bt.yaml": Buffer.from("\ufeffroot: {wait: 1s}\n", "utf16le"),
  };
  for (const [name, data] of Object.entries(files)) project.write(name, data);
  const before = project.snapshot();
  await page.goto(await project.start("serve", "."));
  for (const name of Object.keys(files)) {
    await showFile(page, name);
    await button(page, "Delete the file").click();
    await expect(button(page, name)).toHaveCount(0);
  }
  expect(project.snapshot()).toEqual({});
  for (const _ of Object.keys(files)) await button(page, "Undo").click();
  await project.expectFiles(before);
});

test("a rename lists the run nodes that it could not follow", async ({ page, project }) => {
  project.copy("examples/colony/game/trees");
  await page.goto(await project.start("serve", "."));
  const left = page.getByRole("region", { name: "Not renamed" });
  await showFile(page, "objects.bt.yaml");
  await button(page, "Find the uses of object").click();
  await retype(page, "Rename everywhere", "seat\n");
  await left.getByRole("button", { name: "Run $object.Smart.Tree in builder" }).click();
  await expect(field(page, "Value of object")).toBeVisible();
  await shoot(page, "rename");

  await button(page, "Undo").click();
  await expect(left).toBeHidden();
  await expect(field(page, "Rename everywhere")).toHaveValue("object");
  await retype(page, "Name", "stool\n");
  await expect(left).toContainText("Run $object.Smart.Tree");
});

test("a JSON tree opens whatever else its subtrees' file holds, and a rename names it", async ({ page, project }) => {
  project.write(
    "lib.bt.yaml",
    "name: nap\nroot: {wait: 1s}\n---\nname: listen\nparams: {cue: {type: symbol}}\nroot: {wait_for: $cue}\n",
  );
  project.write("ear.bt.yaml", "root: {subtree: listen, with: {cue: noise}}\n");
  project.write("main.bt.json", '{"root": {"subtree": "nap"}}');
  project.check();
  project.write("odd.xml", '<root BTCPP_format="4"><BehaviorTree ID="Odd"><Inverter/></BehaviorTree></root>');
  await page.goto(await project.start("serve", "."));
  await showFile(page, "main.bt.json");
  await expect(card(page, "nap")).toBeVisible();
  await showFile(page, "lib.bt.yaml");
  await retype(page, "Name", "doze\n");
  await expect(page.getByRole("region", { name: "Not renamed" }).locator(".chip")).toHaveText([
    "main.bt.json imported",
    "odd.xml cannot be opened",
  ]);
});

test("a branch whose variables hide behind an alias stays where it is", async ({ page, project }) => {
  project.write(
    "boss.bt.yaml",
    "vars: {n: 1}\nroot:\n  sequence:\n    - {action: Aim, with: &args {at: $n}}\n    - {action: Fire, with: *args}\n",
  );
  await page.goto(await project.start("serve", "."));
  await card(page, "Fire").click();
  await page.keyboard.type("mfiring\n");
  await expect(page.locator(".toast")).toContainText("alias");
  await expect(page.locator(".unsaved")).toHaveCount(0);

  const hash = (await page.getByTestId("hash").getAttribute("title")) ?? "";
  await card(page, "Aim").click();
  await page.keyboard.type("maiming\n");
  await expect(selected(page)).toHaveText("aiming");
  await button(page, "Save").click();
  await expect(page.locator(".unsaved")).toHaveCount(0);
  await page.reload();
  await noProblems(page);
  await expect(page.getByTestId("hash")).toHaveAttribute("title", hash);
});
