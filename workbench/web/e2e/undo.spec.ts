// Random edits, as a person makes them, and their undo.
import { expect, type Page } from "@playwright/test";
import { add, retype, showFile } from "./editing";
import { button, field, test } from "./fixtures";

// Each comment starts with the label of its node. The layout is odd on purpose.
const tree = (n: string) => `# Head.
vars: {mood: 1}

root:
    name: ${n}top
    selector:   # ${n}top 1
    # ${n}a 1
    - name: ${n}a
      on_signal: "noise" # ${n}a 2
      # ${n}a 3
      within: 2s # ${n}a 4
      do:
          name: ${n}b
          action: Look # ${n}b 1
          with: # ${n}b 2
              at: $mood # ${n}b 3

    - name: ${n}c
      sequence: # ${n}c 1
      - {name: ${n}d,   wait: 1s} # ${n}d 1
      - name: ${n}e
        cooldown: 4s # ${n}e 1
        do: {name: ${n}f, action: 'Nap'} # ${n}f 1`;

function generator(seed: number) {
  let state = seed;
  return (count: number) => {
    state = (state * 48271) % 2147483647;
    return Math.floor(state / 7) % count;
  };
}

async function edit(page: Page, draw: (count: number) => number) {
  const { keyboard } = page;
  const press = async (label: string) => (await button(page, label).isEnabled()) && button(page, label).click();
  const retypeAny = async () => {
    const inputs = await page
      .locator(".form :is(.fields, .pair) input:not([aria-label=Label], [aria-label^=Name])")
      .all();
    const label = await inputs[draw(inputs.length || 1)]?.getAttribute("aria-label");
    if (label) await retype(page, label, draw(3) ? "7s\n" : "\n");
  };
  const edits = [
    retypeAny,
    retypeAny,
    retypeAny,
    async () => field(page, "Kind").selectOption({ index: draw(await field(page, "Kind").locator("option").count()) }),
    () => press(draw(2) ? "Move up" : "Move down"),
    () => press("Replace by its child"),
    () => keyboard.press("Control+d"),
    () => keyboard.press("o"),
    () => add(page, "sequence"),
    () => keyboard.press("Control+c"),
    () => keyboard.press("Control+v"),
    async () =>
      (await page.locator(".card").count()) > 6 &&
      (await button(page, "Move up").isEnabled()) &&
      keyboard.press("Delete"),
  ];
  const cards = page.locator(".card");
  await cards.nth(draw(await cards.count())).dispatchEvent("click");
  await page.evaluate(() => document.activeElement instanceof HTMLElement && document.activeElement.blur());
  await edits[draw(edits.length)]?.();
}

async function saveAll(page: Page) {
  if (await button(page, "Save all files").isEnabled()) await button(page, "Save all files").click();
  await expect(page.locator(".unsaved")).toHaveCount(0);
}

for (const seed of (process.env.THICKET_SEEDS ?? "1 2").split(" ").map(Number)) {
  test(`random edits keep the comments, and undo leaves every byte as it was (seed ${seed})`, async ({
    page,
    project,
  }) => {
    const files = { "x.bt.yaml": tree("x"), "y.bt.yaml": `\ufeff${tree("y").replaceAll("\n", "\r\n")}\r\n` };
    for (const [name, text] of Object.entries(files)) project.write(name, text);
    const before = project.snapshot();
    const comments = [
      ...Object.values(files)
        .join("\n")
        .matchAll(/# (\w+) \d/g),
    ];
    const draw = generator(seed * 7919);
    await page.goto(await project.start("serve", "."));
    for (let round = 0; round < 6; round++) {
      await showFile(page, draw(2) ? "x.bt.yaml" : "y.bt.yaml");
      await expect(page.locator(".card").first()).toBeVisible();
      for (let i = 0; i < 5; i++) await edit(page, draw);
      await saveAll(page);
      const text = Object.keys(files).map(project.read).join("\n");
      for (const [comment, label] of comments) if (text.match(`name: ${label}\\b`)) expect(text).toContain(comment);
    }
    expect(project.snapshot()).not.toEqual(before);
    while (await button(page, "Undo").isEnabled()) await button(page, "Undo").click();
    await saveAll(page);
    expect(project.snapshot()).toEqual(before);
  });
}
