import { execFileSync, spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { camp, campSource, thicket } from "./build";
import { breakOn, heading, notice, section } from "./debugging";
import { enter, source } from "./editing";
import { button, card, fill, save, test } from "./fixtures";

test("a hit shows the agent's whole frame, and the page tells the truth about it", async ({ page, project }) => {
  await page.goto(await project.startCamp());
  await enter(page, "Entity ID", "99999999999");
  await expect(page.getByText("is not an entity's ID")).toBeVisible();
  await enter(page, "Entity ID", "#1");
  await expect(section(page, "Agent")).toContainText("Walk {speed: 2}");
  await expect(card(page, "Parallel").locator(".badge")).toHaveText("0.25");

  // A fault of one frame leaves its mark.
  project.order("curse 1");
  await expect(section(page, "Faults")).toContainText("panic: stumbled");
  // The hook's fault is in the frame after the scorer's, which the page may not have yet.
  await expect(async () => {
    await button(page, "Follow the latest frame").click();
    await button(page, "Go to the previous fault").click();
    await expect(section(page, "In this frame")).toContainText("panic: stumbled", { timeout: 1000 });
  }).toPass();
  await page.getByLabel("Frame", { exact: true }).press(",");
  await expect(section(page, "In this frame")).toContainText("panic: cursed");
  await expect(section(page, "Timers").locator("dt")).toHaveText([/^wait 1h/, /^wait 1h/]);

  // Shout ends within its tick. The view is on an old frame of another agent.
  await breakOn(page, "Shout");
  await button(page, "Any agent").click();
  await enter(page, "Only if", "Mood.Fer > 25");
  await expect(page.getByRole("alert")).toContainText("Fear");
  await enter(page, "Only if", "Mood.Fear > 25");
  await expect(button(page, "Set")).toBeHidden();
  project.order("alarm 2");
  project.order("alarm 3");
  await expect(notice(page, "Paused: guard #3 reached Shout.")).toBeVisible();
  await expect(heading(page, "guard #3")).toBeVisible();
  await expect(section(page, "In this frame").getByRole("button")).toContainText([
    "Mood.Fear is 30",
    "Walkgave way to action Shout",
    "Shout",
    "no permit of guns is free",
  ]);
  await button(page, "Remove").click();

  await enter(page, "Entity ID", "2");
  await expect(section(page, "Agent")).toContainText("Permitguns");
  await button(page, "Body").click();
  await expect(card(page, "armed")).toHaveAttribute("data-state", "running");
  await button(page, "Tree").click();
  await enter(page, "$nerve", "50");
  await button(page, "Next frame").click();
  await expect(section(page, "In this frame")).toContainText("Shootcheck Mood.Fear > $nerve failed");

  await button(page, "Resume").click();
  project.order("kill 2");
  await expect(notice(page, "This agent is gone.")).toBeVisible();

  // The crier's root finishes in every tick.
  await button(page, "Crowd").click();
  await section(page, "Trees").getByText("crier").click();
  await expect(section(page, "All agents")).toContainText("just succeeded1");
  await expect(card(page, "Shout").locator(".badge")).toHaveText("3×");

  // The porter is in a tree that it has called.
  await enter(page, "Entity ID", "5");
  await expect(card(page, "carry")).toHaveAttribute("data-state", "running");
  await expect(section(page, "Variables of errand")).toContainText("load3");
});

test("a breakpoint outlives an edit, a Go debugger and a restart", async ({ page, project }) => {
  await page.goto(await project.startCamp());
  await breakOn(page, "Shoot");

  await button(page, "Edit").click();
  await button(page, "YAML").click();
  const shifted = "          - wait: 10ms\n          - action: Shout";
  await fill(
    source(page),
    project
      .read("camp.bt.yaml")
      .replace("nerve: 5", "nerve: 6")
      .replaceAll("steady", "braced")
      .replace("          - action: Shout", shifted),
  );
  await save(page);
  await button(page, "Agent").click();
  await expect(notice(page, "$nerve of guard now starts as 6.")).toBeVisible();
  await button(page, "Set on all").click();
  await expect(page.getByText("Set $nerve on 3 agents.")).toBeVisible();
  project.order("alarm 2");
  await expect(notice(page, "Paused: guard #2 reached Shoot.")).toBeVisible();

  await button(page, "Body").click();
  await expect(card(page, "braced")).toBeVisible();
  await button(page, "Tree").click();

  project.signal("SIGSTOP");
  await expect(page.locator(".game-status")).toContainText("No answer");
  await page.waitForTimeout(5000); // longer than the game waits for a page
  project.signal("SIGCONT");
  await expect(page.locator(".game-status")).toContainText("Paused");
  await expect(notice(page, "Paused: guard #2 reached Shoot.")).toBeVisible();

  await project.stop("SIGKILL");
  await expect(notice(page, "This page reconnects by itself")).toBeVisible();
  project.replace("camp.bt.yaml", "- wait: 10ms", "- always: success\n          - wait: 10ms");
  await project.restart();
  await expect(notice(page, "The game has restarted.")).toBeVisible();
  await expect(section(page, "Breakpoints")).toContainText("Shoot");
  project.order("alarm 1");
  await expect(notice(page, "Paused: guard #1 reached Shoot.")).toBeVisible();
  await expect(card(page, "Always success")).toBeVisible();
});

test("the page saves its history after the game has crashed", async ({ page, project, browserName }) => {
  test.skip(browserName === "firefox", "Playwright does not report Firefox's download of a blob.");
  await page.goto(await project.startCamp());
  await breakOn(page, "Shoot");
  await expect(section(page, "Breakpoints")).toContainText("Shoot");
  project.order("alarm 2");
  await expect(notice(page, "Paused: guard #2 reached Shoot.")).toBeVisible();

  await project.stop("SIGKILL");
  await expect(notice(page, "This page reconnects by itself")).toBeVisible();
  const download = page.waitForEvent("download");
  await button(page, "Save this history").click();
  await (await download).saveAs(join(project.dir, "crash.btrec"));

  await page.goto(await project.start("serve", "crash.btrec"));
  await expect(heading(page, "guard #2")).toBeVisible();
  await expect(card(page, "Shoot")).toHaveAttribute("data-state", "running");
});

test("a server's recording opens without the game", async ({ page, project }) => {
  const file = join(project.dir, "camp.btrec");
  execFileSync(camp, ["-record", file], { cwd: campSource });
  await page.goto(await project.start("serve", file));
  await button(page, "Go to the previous fault").click();
  await expect(section(page, "In this frame")).toContainText("panic: stumbled");
  await section(page, "Recorded agents").getByText("guard #2").click();
  await expect(page.locator(".clock")).toContainText("Frame 22");
  await page.getByLabel("Frame", { exact: true }).fill("45");
  await expect(section(page, "Agent")).toContainText("armed › aiming");
  await button(page, "Crowd").click();
  await expect(section(page, "Agents in each leaf").getByRole("button")).toHaveText([/^Shoot.*1$/, /^Walk.*1$/]);
  await page.getByLabel("Frame", { exact: true }).press("End");
  await expect(section(page, "All agents").locator("dt")).toHaveText(["running"]);

  writeFileSync(file, readFileSync(file).subarray(0, -100));
  const refusal = spawnSync(thicket, ["serve", file], { encoding: "utf8" });
  expect(refusal.stderr).toContain("camp.btrec: the recording is damaged: its last 100 bytes are missing");
});

test("stepping survives a visit to the editor", async ({ page, project }) => {
  project.write(
    "dog.bt.yaml",
    "root: {repeat: forever, do: {sequence: [{wait_for: Go}, {timer: 100ms, do: {action: Go}}]}}\n",
  );
  await page.goto(await project.start("serve", "."));
  await button(page, "Step").click();
  await button(page, "Send Go").click();
  await button(page, "Tick").click();
  await expect(card(page, "Go")).toHaveAttribute("data-state", "running");
  await button(page, "Edit").click();
  await button(page, "Step").click();
  await expect(button(page, "Send Go")).toHaveAttribute("aria-pressed", "false");
  await page.getByLabel("Frame", { exact: true }).press("t");
  await expect(page.locator(".span").last()).toHaveText("Timer 100ms");
  await expect(page.locator(".span").last()).toHaveAttribute("data-state", "success");
});
