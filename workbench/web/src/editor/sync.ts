// What must reach the disk in order: saves, and looks at what other programs did.
import { ApiError, call } from "../api";
import { complain, loadWorkspace, tell, useApp } from "../app";
import { reidentify } from "../model/identity";
import type { ListedFile, Saved } from "../types";
import { checkSoon, readTyped } from "./check";
import {
  changeOf,
  type Draft,
  fileAt,
  inConflict,
  isDirty,
  isImported,
  isListed,
  markSaved,
  missingFile,
  type OpenFile,
  open,
  originalToRestore,
  useEditor,
} from "./files";
import { keep, restore } from "./keep";

let queue: Promise<unknown> = Promise.resolve();

export function enqueue(work: () => Promise<void>) {
  queue = queue.then(work).catch(complain);
}

/** Takes in what the disk holds now. A draft stays, and is in conflict. */
const withDisk = (old: OpenFile, clean: Draft): OpenFile => ({
  ...old,
  clean,
  draft: isDirty(old) ? old.draft : clean,
});

function withListed(old: OpenFile, { stamp, opened, failure, original }: ListedFile): OpenFile {
  if (!opened && failure === old.failure && stamp === old.clean.ancestor.revision) return old;
  const text = opened?.text ?? "";
  const clean: Draft = {
    ancestor: { text, revision: stamp },
    sources: [opened?.unreadable ? "" : text],
    documents: reidentify(opened?.documents ?? [], old.draft.documents),
    typed: opened?.unreadable ? text : undefined,
  };
  return {
    ...withDisk(old, clean),
    savePath: opened?.savePath ?? old.savePath,
    notes: opened?.notes ?? [],
    uses: opened?.uses,
    failure,
    original: original === undefined ? undefined : { data: original, draft: clean },
  };
}

async function readFolder() {
  await loadWorkspace();
  const known = Object.values(useEditor.getState().files).filter(
    (file) => !file.failure && (file.original || !isImported(file)),
  );
  const stamps = Object.fromEntries(known.map((file) => [file.path, file.clean.ancestor.revision]));
  const listed = await call<ListedFile[]>("project/list", { stamps });
  const files = Object.fromEntries(listed.map((entry) => [entry.path, withListed(fileAt(entry.path), entry)]));
  for (const old of Object.values(useEditor.getState().files)) {
    files[old.path] ??= old.clean.removed ? old : { ...withDisk(old, missingFile(old.path).clean), failure: undefined };
  }
  useEditor.setState({ files });
}

/** Picks up what other programs did to the folder. */
export function refresh() {
  enqueue(async () => void (await (useApp.getState().workspace.folder ? readFolder() : loadWorkspace())));
}

export async function startEditor() {
  await restore();
  useEditor.subscribe((now, before) => {
    void keep();
    if (now.files !== before.files || now.path !== before.path) checkSoon();
  });
  await readFolder();
  const files = Object.values(useEditor.getState().files).filter(isListed);
  const asked = files.find(({ path }) => `#${encodeURIComponent(path)}` === location.hash);
  const first = asked ?? files.find(isDirty) ?? files.find((file) => !isImported(file) && !file.failure) ?? files[0];
  if (first) open(first.path);
  addEventListener("beforeunload", (event) => {
    if (Object.values(useEditor.getState().files).some(isDirty)) event.preventDefault();
  });
}

/** Shows the first file that cannot be saved as it is, and throws the reason. */
function refuseUnready(files: OpenFile[]) {
  const unready = files.find(
    (file) => inConflict(file) || (file.draft.typed !== undefined && !file.draft.removed && !originalToRestore(file)),
  );
  if (!unready) return;
  if (unready.path !== useEditor.getState().path) open(unready.path);
  useEditor.setState({ mode: inConflict(unready) ? "merge" : "source" });
  throw new Error(
    `Not saved: ${unready.path} ${inConflict(unready) ? "is in conflict with the disk" : "is not valid YAML"}.`,
  );
}

function announce(files: Saved[], failure?: string) {
  const list = (verb: string, names: string[]) =>
    names.length > 0 ? [`${verb} ${[...new Set(names)].join(", ")}.`] : [];
  const pathsOf = (gone: boolean) => files.filter(({ revision }) => !revision === gone).map(({ path }) => path);
  const refusal = files.find((file) => file.reloadError)?.reloadError;
  const sentences = [
    ...list("Saved", pathsOf(false)),
    ...list("Deleted", pathsOf(true)),
    ...list(
      "Reloaded",
      files.flatMap((file) => file.reloaded ?? []),
    ),
    ...files.flatMap((file) => file.restarts ?? []).map((restart) => `${restart}.`),
    ...(refusal ? [`The game keeps what it had: ${refusal}`] : []),
    ...(failure ? [`The rest is not saved: ${failure}`] : []),
  ];
  tell(sentences.join(" "), Boolean(refusal || failure));
}

/** Adds the files that are saved together with these. */
export function withTied(paths: string[]): string[] {
  const { tied } = useEditor.getState();
  return [...new Set(paths.some((path) => tied.includes(path)) ? [...paths, ...tied] : paths)];
}

/** Saves files. The edits of an imported one stay a draft. Call it from the queue. */
export async function write(paths: string[]) {
  await readTyped();
  const together = withTied(paths);
  const writable = (file: OpenFile) => !isImported(file) || file.draft.removed || originalToRestore(file);
  const pending = () => together.map(fileAt).filter((file) => isDirty(file) && writable(file));
  const files = pending();
  if (files.length === 0) return;
  refuseUnready(files);
  const answer = await call<{ files: Saved[]; failure?: string }>("project/save", {
    changes: files.map(changeOf),
  }).catch(async (error: unknown) => {
    if (error instanceof ApiError && error.status === 409) {
      await readFolder();
      refuseUnready(pending());
    }
    throw error;
  });
  for (const file of files) {
    const { path, draft } = file;
    const saved = answer.files.find((other) => other.path === path);
    if (!saved) continue;
    const restored = originalToRestore(file)?.draft;
    const sameAge = restored?.ancestor === draft.ancestor;
    const onDisk = !restored ? draft : sameAge ? restored : { ...restored, ancestor: draft.ancestor };
    markSaved(path, onDisk, { text: restored?.ancestor.text ?? saved.text, revision: saved.revision });
  }
  announce(answer.files, answer.failure);
  await readFolder();
}
