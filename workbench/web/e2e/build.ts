import { execFileSync } from "node:child_process";
import { dirname, resolve } from "node:path";

export const repository = resolve(import.meta.dirname, "../../..");

/** The command under test, with the committed assets embedded. */
export const thicket = resolve(import.meta.dirname, "../node_modules/.cache/thicket");

/** A game with intents, a body, permits and faults, and the folder of its trees. */
export const camp = resolve(import.meta.dirname, "../node_modules/.cache/camp");
export const campSource = resolve(repository, "workbench/testdata/camp");

/** A game on Ark that ticks only on order. */
export const arkcamp = resolve(import.meta.dirname, "../node_modules/.cache/arkcamp");

export default function build() {
  execFileSync(
    "go",
    ["build", "-o", `${dirname(thicket)}/`, "./cmd/thicket", campSource, "./workbench/testdata/arkcamp"],
    {
      cwd: repository,
      stdio: "inherit",
    },
  );
}
