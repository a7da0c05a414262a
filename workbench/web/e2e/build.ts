import { execFileSync } from "node:child_process";
import { resolve } from "node:path";

const repository = resolve(import.meta.dirname, "../../..");

/** The command under test, with the committed assets embedded. */
export const thicket = resolve(import.meta.dirname, "../node_modules/.cache/thicket");

export default function build() {
  execFileSync("go", ["build", "-o", thicket, "./cmd/thicket"], { cwd: repository, stdio: "inherit" });
}
