import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { test as base, expect, type Page } from "@playwright/test";
import { thicket } from "./build";

/** A temporary folder, and the command running in it. */
class Project {
  readonly dir = mkdtempSync(join(tmpdir(), "thicket-e2e-"));
  private server?: ChildProcess;

  write = (name: string, text: string) => writeFileSync(join(this.dir, name), text);

  read = (name: string) => readFileSync(join(this.dir, name), "utf8");

  hashOf(name: string): string {
    const output = execFileSync(thicket, ["inspect", "--json", name], { cwd: this.dir, encoding: "utf8" });
    return JSON.parse(output).trees[0].hash;
  }

  /** Starts the command, and returns the URL on its first line. */
  async start(...args: string[]): Promise<string> {
    const server = spawn(thicket, [...args, "--addr", "127.0.0.1:0"], {
      cwd: this.dir,
      stdio: ["ignore", "pipe", "inherit"],
    });
    this.server = server;
    const [line] = await once(createInterface(server.stdout), "line");
    return /http:\S+/.exec(line)?.[0] ?? line;
  }

  async close() {
    if (this.server?.kill()) await once(this.server, "exit");
    rmSync(this.dir, { recursive: true });
  }
}

export const test = base.extend<{ project: Project }>({
  async project({ page }, use) {
    const errors: string[] = [];
    page.on("pageerror", (error) => errors.push(error.message));
    const project = new Project();
    await use(project);
    await page.close();
    await project.close();
    expect(errors).toEqual([]);
  },
});

export const card = (page: Page, title: string) =>
  page.locator(".card").filter({ has: page.locator(".title").getByText(title, { exact: true }) });

export const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });

export const field = (page: Page, label: string) =>
  page.getByLabel(label, { exact: true }).and(page.locator("input, select"));

export async function save(page: Page) {
  await expect(button(page, "Save")).toBeEnabled();
  await page.keyboard.press("Control+s");
  await expect(button(page, "Save")).toBeDisabled();
}
