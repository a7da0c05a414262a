import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, relative } from "node:path";
import { createInterface } from "node:readline";
import { test as base, expect, type Locator, type Page } from "@playwright/test";
import { arkcamp, camp, campSource, repository, thicket } from "./build";

/** A temporary folder, and the command running in it. */
class Project {
  readonly dir = mkdtempSync(join(tmpdir(), "thicket-e2e-"));
  /** Stands for the user's own folder, where the workbench keeps its key. */
  private readonly home = mkdtempSync(join(tmpdir(), "thicket-e2e-home-"));
  private server?: ChildProcess;
  private command: [string, string[]] = [thicket, []];

  write = (name: string, text: string | Buffer) => writeFileSync(join(this.dir, name), text);

  read = (name: string) => readFileSync(join(this.dir, name), "utf8");

  /** Copies a folder of the repository into the project. */
  copy = (folder: string) => cpSync(join(repository, folder), this.dir, { recursive: true });

  /** Returns the bytes of each file, and nothing for each folder. */
  snapshot() {
    const entries = readdirSync(this.dir, { recursive: true, withFileTypes: true });
    const paths = entries.map((entry) => [join(entry.parentPath, entry.name), entry.isFile()] as const);
    return Object.fromEntries(
      paths.map(([path, isFile]) => [relative(this.dir, path), isFile ? readFileSync(path, "latin1") : ""]),
    );
  }

  /** Waits for the folder to hold just these files, or files of these names. A snapshot may fail while one is replaced. */
  async expectFiles(files: Record<string, string> | string[]) {
    const found = () => (Array.isArray(files) ? Object.keys(this.snapshot()).sort() : this.snapshot());
    await expect(() => expect(found()).toEqual(files)).toPass({ timeout: 20_000 });
  }

  /** Throws unless the folder bakes. */
  check = () => execFileSync(thicket, ["check", "."], { cwd: this.dir, stdio: "pipe" });

  hashOf(name: string): string {
    const output = execFileSync(thicket, ["inspect", "--json", name], { cwd: this.dir, encoding: "utf8" });
    return JSON.parse(output)
      .trees.map(({ hash }: { hash: string }) => hash)
      .join();
  }

  /** Starts the command, and returns the URL on its first line. */
  start(...args: string[]): Promise<string> {
    this.command = [thicket, args];
    return this.restart();
  }

  /** Starts the game of the tests, with guards #1 to #3, the crier #4 and the porter #5. */
  startCamp(): Promise<string> {
    this.write("camp.bt.yaml", readFileSync(join(campSource, "camp.bt.yaml"), "utf8"));
    this.command = [camp, []];
    return this.restart();
  }

  /** Starts the game on Ark, whose one agent runs this tree. */
  startOnArk(tree: string): Promise<string> {
    this.write("clock.bt.yaml", tree);
    this.command = [arkcamp, []];
    return this.restart();
  }

  /** Replaces some text in a file, as another editor would. */
  replace = (name: string, from: string, to: string) => this.write(name, this.read(name).replace(from, to));

  /** Gives the game an order, such as "alarm 2". */
  order = (order: string) => this.server?.stdin?.write(`${order}\n`);

  /** Starts the last command again, as after a rebuild. It picks its port by itself. */
  async restart(): Promise<string> {
    await this.stop();
    const server = spawn(...this.command, {
      cwd: this.dir,
      env: { ...process.env, HOME: this.home, XDG_CACHE_HOME: this.home, LocalAppData: this.home },
      stdio: ["pipe", "pipe", "inherit"],
    });
    this.server = server;
    const [line] = await once(createInterface(server.stdout), "line");
    return /http:\S+/.exec(line)?.[0] ?? line;
  }

  /** Sends the process a signal: SIGSTOP and SIGCONT stand for a Go debugger. */
  signal = (signal: NodeJS.Signals) => this.server?.kill(signal);

  async stop(signal: NodeJS.Signals = "SIGTERM") {
    this.signal("SIGCONT");
    if (this.server?.kill(signal)) await once(this.server, "exit");
    this.server = undefined;
  }

  async close() {
    await this.stop();
    for (const dir of [this.dir, this.home]) rmSync(dir, { recursive: true });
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

/** Replaces a field's text. In Firefox, Playwright's own `fill` assigns the value, which React does not notice. */
export async function fill(input: Locator, text: string) {
  await expect(input).toBeEditable();
  await input.selectText();
  await input.evaluate((_, inserted) => document.execCommand("insertText", false, inserted), text);
}

export async function save(page: Page) {
  await expect(button(page, "Save")).toBeEnabled();
  await page.keyboard.press("Control+s");
  await expect(button(page, "Save")).toBeDisabled();
}
