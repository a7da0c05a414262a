import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { camp, campSource, repository } from "./build";
import { breakOn, heading, notice, section } from "./debugging";
import { retype, shoot } from "./editing";
import { button, card, field, test } from "./fixtures";

test("a value never reaches another agent, and each hit of a frame is shown", async ({ page, project }) => {
  await page.goto(await project.startCamp());
  await breakOn(page, "Shoot");
  await retype(page, "Entity ID", "1\n");
  await retype(page, "$nerve", "99");
  project.order("alarm 2");
  await expect(heading(page, "guard #2")).toBeVisible();
  await page.keyboard.type("1\n");
  await expect(field(page, "$nerve")).toHaveValue("5");
  await button(page, "Next frame").click();
  await expect(notice(page, "Paused:")).toBeHidden();
  await expect(field(page, "$nerve")).toHaveValue("5");

  // The crier shouts in every frame.
  await section(page, "Trees").getByText("crier").click();
  await breakOn(page, "Shout");
  await section(page, "Trees").getByText("guard").click();
  await breakOn(page, "Shout");
  await section(page, "Breakpoints").getByRole("button", { name: "Any agent" }).last().click();
  project.replace("camp.bt.yaml", "nerve: 5", "nerve: 6");
  await expect(notice(page, "now starts as 6")).toBeVisible();
  project.order("alarm 3");
  await button(page, "Next frame").click();
  await expect(notice(page, "Paused: crier #4 reached Shout.")).toBeVisible();
  await button(page, "guard #3 reached Shout").click();
  await expect(heading(page, "guard #3")).toBeVisible();
  await expect(card(page, "Shout")).toHaveAttribute("data-state", "success");
  await expect(card(page, "Shout")).toBeInViewport({ ratio: 0.99 });
  await expect(button(page, "crier #4 reached Shout")).toBeVisible();
  await shoot(page, "hits");
});

test("banners do not push the selected card out of sight", async ({ page, project }) => {
  await page.setViewportSize({ width: 1366, height: 480 });
  await page.goto(await project.startCamp());
  await retype(page, "Find a node", "Parallel\n");
  await expect(card(page, "Parallel")).toBeInViewport({ ratio: 0.99 });
  await page.waitForTimeout(400); // the camera glides
  project.replace("camp.bt.yaml", "load: 3", "load: 4");
  await expect(notice(page, "now starts as 4")).toBeVisible();
  project.replace("camp.bt.yaml", "action: Shoot", "action: Shot");
  await expect(notice(page, "The game runs")).toBeVisible();
  await expect(card(page, "Parallel")).toBeInViewport({ ratio: 0.99 });
});

test("the crowd tells its rows apart, finds who passes a check, and keeps its profile in a pause", async ({
  page,
  project,
}) => {
  await page.goto(await project.startCamp());
  const long = "how_long_this_guard_waits_before_he_looks_around_for_the_intruder_again";
  project.replace("camp.bt.yaml", "nerve: 5", `nerve: 5, ${long}: 1s`);
  await button(page, "Pause").click();
  await button(page, "Crowd").click();
  await expect(field(page, `$${long}`)).toBeInViewport({ ratio: 0.99 });
  const profile = section(page, "Visits and time in a frame").locator(".ranked");
  await button(page, "Measure the next frame").click();
  await expect(profile.first()).toBeVisible();
  const rows = await profile.locator(".wrap").allTextContents();
  expect(new Set(rows).size).toBe(rows.length);
  await button(page, "Agent").click();
  await page.waitForTimeout(2500); // longer than a profile lasts unseen
  await button(page, "Crowd").click();
  await expect(profile.first()).toBeVisible();

  await button(page, "Resume").click();
  await card(page, "Mood.Fear > $nerve").click();
  const passing = section(page, "Agents passing through Mood.Fear > $nerve").getByRole("button");
  await expect(passing).toHaveText(["#1", "#2", "#3"]);
  await shoot(page, "crowd");
  await passing.first().click();
  await expect(field(page, "$nerve")).toBeInViewport({ ratio: 0.99 });
});

test("a value is set on all who are in a tree by run", async ({ page, project }) => {
  await page.goto(await project.startCamp());
  await button(page, "Crowd").click();
  await section(page, "Trees").getByText("errand").click();
  await retype(page, "$load", "9\n");
  await expect(page.locator(".toast")).toContainText("Set $load on 1 agent.");
  await retype(page, "Entity ID", "5\n");
  await expect(section(page, "Variables of errand")).toContainText("load9");
});

test("the timeline goes from change to change, and shows the next recording on its port", async ({ page, project }) => {
  execFileSync(camp, ["-record", join(project.dir, "camp.btrec")], { cwd: campSource });
  await page.goto(await project.start("serve", "camp.btrec"));
  await section(page, "Recorded agents").getByText("guard #2").click();
  for (const [label, frame] of [
    ["Previous change", 61],
    ["Previous change", 41],
    ["Next change", 61],
  ] as const) {
    await button(page, label).click();
    await expect(page.locator(".clock b")).toHaveText(`Frame ${frame}`);
  }

  await project.stop();
  project.copy("workbench/testdata/camp");
  project.replace("camp.bt.yaml", "{action: Walk, with", "{name: stroll, action: Walk, with");
  execFileSync(camp, ["-record", "camp.btrec"], { cwd: project.dir });
  await project.restart();
  await expect(card(page, "stroll")).toBeVisible();
});

test("stepping goes on after a fault, and a refused tick keeps its signal", async ({ page, project }) => {
  project.write("a.bt.yaml", "vars: {job: none, n: 0}\nroot: {selector: [{run: $job}, {wait_for: go}]}\n");
  project.write(
    "b.bt.yaml",
    "name: chore\nvars: {n: 0}\nroot: {sequence: [{check: Health.HP > $n}, {wait_for: go}, {retry: 3, do: {always: success}}]}\n",
  );
  await page.goto(await project.start("serve", "."));
  await button(page, "Step").click();
  await button(page, "Tick").click();
  await expect(card(page, "Run $job")).toHaveAttribute("data-state", "error");
  await button(page, "Send go").click();
  await button(page, "Tick").click();
  await expect(page.locator(".clock b")).toHaveText("Frame 2");

  await retype(page, "Set job", "chore");
  await retype(page, "Set n", "many");
  await button(page, "Health.HP > $n: success").click();
  await button(page, "Send go").click();
  await button(page, "Tick").click();
  await expect(page.getByRole("alert")).toContainText('variable "n"');
  await expect(button(page, "Send go")).toHaveAttribute("aria-pressed", "true");
  await retype(page, "Set n", "2");
  await button(page, "Tick").click();
  await expect(page.locator(".clock b")).toHaveText("Frame 3");
  await expect(card(page, "Run $job")).toHaveAttribute("data-state", "success");
  await expect(section(page, "In this frame")).toContainText("set by its control");
  await shoot(page, "step");
});

test("a game in a browser is told what it cannot do, and records to a writer", async ({ page, project }) => {
  test.slow();
  const wasm = join(project.dir, "game.wasm");
  const go = (...args: string[]) =>
    execFileSync("go", args, {
      cwd: repository,
      env: { ...process.env, GOOS: "js", GOARCH: "wasm" },
      encoding: "utf8",
    });
  go("build", "-o", wasm, "./workbench/testdata/webcamp");
  await page.route("http://localhost/", (route) => route.fulfill({ contentType: "text/html", body: "" }));
  await page.route("http://localhost/game.wasm", (route) =>
    route.fulfill({ path: wasm, contentType: "application/wasm" }),
  );
  await page.goto("http://localhost/");
  await page.addScriptTag({ path: join(go("env", "GOROOT").trim(), "lib/wasm/wasm_exec.js") });
  const [listening, filing, recording = ""] = await page.evaluate<string[]>(`(async () => {
    const go = new Go();
    await go.run((await WebAssembly.instantiateStreaming(fetch("game.wasm"), go.importObject)).instance);
    return outcome;
  })()`);
  expect(listening).toContain("cannot listen in WebAssembly");
  expect(filing).toContain("use RecordTo");

  project.write("nap.btrec", Buffer.from(recording, "base64"));
  await page.goto(await project.start("serve", "nap.btrec"));
  await expect(page.locator(".clock b")).toHaveText("Frame 30");
});
