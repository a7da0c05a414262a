// What must reach the server in order: typed source, saves, and looks at the disk.
import { ApiError, call, messageOf } from "../api";
import { complain, loadWorkspace, tell } from "../app";
import type { Doc, Saved } from "../types";
import { commit, load, open, patch, useEditor } from "./files";

let queue: Promise<unknown> = Promise.resolve();

function enqueue(work: () => Promise<void>) {
  queue = queue.then(work).catch(complain);
}

/** Replaces the draft by what was typed as YAML, once that can be read. */
export function typeSource(path: string, text: string) {
  enqueue(async () => {
    const read = await call<{ documents: Doc[] }>("parse", { text }).catch(messageOf);
    const file = useEditor.getState().files[path];
    if (typeof read === "string") patch(path, { broken: { text, why: read } });
    else if (file) commit(file, { base: text, documents: read.documents }, "source");
  });
}

export function save() {
  const { path = "" } = useEditor.getState();
  enqueue(() =>
    write(path).catch((error: unknown) => {
      if (!(error instanceof ApiError && error.status === 409)) throw error;
      patch(path, { conflict: error.message });
    }),
  );
}

async function write(path: string) {
  const file = useEditor.getState().files[path];
  if (!file) return;
  if (file.broken) throw new Error(`Not saved: ${file.broken.why}`);
  const { savePath, draft } = file;
  const { revision, reloaded, reloadError } = await call<Saved>("save", {
    path: savePath,
    revision: file.revision,
    ...draft,
  });
  patch(path, { revision, saved: draft, conflict: undefined, lastEdit: undefined });
  if (reloadError) tell(`Saved ${savePath}, but the game keeps what it had: ${reloadError}`, true);
  else tell(`Saved ${savePath}${reloaded ? ` and reloaded ${reloaded.join(", ")}` : ""}`);
  await loadWorkspace();
  if (savePath === path) return;
  // From here on the native copy stands for an imported file.
  await open(savePath);
  useEditor.setState(({ files: { [path]: _, ...files } }) => ({ files }));
}

/** Picks up what other programs did to the folder. */
export function refresh() {
  enqueue(async () => {
    const { files } = await loadWorkspace();
    const { path } = useEditor.getState();
    if (path !== undefined && files.some((file) => file.path === path)) await load(path, true);
  });
}
