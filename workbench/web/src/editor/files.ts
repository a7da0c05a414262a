// The open files and their undo histories.
import { create } from "zustand";
import { call, messageOf } from "../api";
import { complain, tell, useApp } from "../app";
import { nameOf } from "../model/fields";
import { newId } from "../model/tree";
import type { Checked, Doc, Draft, OpenedFile, Problem } from "../types";

export interface OpenFile {
  path: string;
  savePath: string;
  revision: string;
  draft: Draft;
  /** The draft that the disk holds. */
  saved?: Draft;
  past: Draft[];
  future: Draft[];
  /** Edits in a row with one key, such as typing in one field, are undone together. */
  lastEdit?: string;
  /** Source text that cannot be drawn, with the reason. */
  broken?: { text: string; why: string };
  checked?: Checked & { draft: Draft };
  /** What importing had to say. */
  notes: Problem[];
  conflict?: string;
}

interface EditorState {
  files: Record<string, OpenFile>;
  path?: string;
  documentIndex: number;
  selected?: string;
  /** Where subtrees were opened from. */
  trail: { path: string; documentIndex: number; selected?: string }[];
}

export const useEditor = create<EditorState>(() => ({ files: {}, documentIndex: 0, trail: [] }));

export const fileIn = (state: EditorState) => state.files[state.path ?? ""];

export function docIn(state: EditorState): Doc | undefined {
  const documents = fileIn(state)?.draft.documents;
  return documents?.[state.documentIndex] ?? documents?.at(-1);
}

export const isDirty = (file: OpenFile) =>
  file.draft !== file.saved || (file.broken !== undefined && file.broken.text !== file.draft.base);

export const select = (selected?: string) => useEditor.setState({ selected });

export function patch(path: string, change: Partial<OpenFile>) {
  useEditor.setState(({ files }) => {
    const file = files[path];
    return file ? { files: { ...files, [path]: { ...file, ...change } } } : {};
  });
}

let checkTimer = 0;

function checkSoon(path: string, delay = 120) {
  clearTimeout(checkTimer);
  checkTimer = window.setTimeout(async () => {
    const file = useEditor.getState().files[path];
    if (!file || file.broken) return;
    const { draft } = file;
    const checked = await call<Checked>("check", { path: file.savePath, ...draft }).catch(
      (error: unknown): Checked => ({
        text: file.checked?.text ?? draft.base,
        problems: [{ severity: "error", message: messageOf(error), position: "" }],
        hashes: {},
      }),
    );
    if (useEditor.getState().files[path]?.draft === draft) patch(path, { checked: { ...checked, draft } });
  }, delay);
}

export function commit(file: OpenFile, draft: Draft, key?: string) {
  const continues = key !== undefined && key === file.lastEdit;
  const past = continues ? file.past : [...file.past, file.draft];
  patch(file.path, { draft, past, future: [], lastEdit: key, broken: undefined });
  checkSoon(file.path);
}

export function travel(way: "undo" | "redo") {
  const file = fileIn(useEditor.getState());
  const draft = (way === "undo" ? file?.past : file?.future)?.at(-1);
  if (!file || !draft) return;
  const past = way === "undo" ? file.past.slice(0, -1) : [...file.past, file.draft];
  const future = way === "undo" ? [...file.future, file.draft] : file.future.slice(0, -1);
  patch(file.path, { draft, past, future, lastEdit: undefined, broken: undefined });
  checkSoon(file.path);
}

/** Reads a file from disk. If it was open, undo leads back to what the editor held. */
export async function load(path: string, unlessEdited = false) {
  const opened = await call<OpenedFile>("open", { path });
  const old = useEditor.getState().files[path];
  if (old && unlessEdited && (isDirty(old) || old.revision === opened.revision)) return;
  const draft = { base: opened.text, documents: opened.documents };
  const file: OpenFile = {
    path,
    savePath: opened.savePath,
    revision: opened.revision,
    draft,
    saved: draft,
    past: old && !old.broken ? [...old.past, old.draft] : [],
    future: [],
    broken: opened.unreadable ? { text: opened.text, why: opened.unreadable } : undefined,
    notes: opened.notes,
  };
  useEditor.setState(({ files }) => ({ files: { ...files, [path]: file } }));
  checkSoon(path, 0);
}

/** Shows a file, at the tree with this name or else its first document. */
export async function open(path: string, tree?: string) {
  const old = useEditor.getState().files[path];
  if (!old || !isDirty(old)) await load(path, true);
  const documents = useEditor.getState().files[path]?.draft.documents ?? [];
  const documentIndex = Math.max(
    0,
    documents.findIndex((doc) => nameOf(doc, path) === tree),
  );
  useEditor.setState({ path, documentIndex, selected: undefined, trail: [] });
  history.replaceState(null, "", `#${encodeURIComponent(path)}`);
  checkSoon(path, 0);
}

export function createFile(name: string) {
  const path = /\.bt\.ya?ml$/.test(name) ? name : `${name}.bt.yaml`;
  if (useEditor.getState().files[path] || useApp.getState().workspace.files.some((file) => file.path === path)) {
    return tell(`${path} exists already.`, true);
  }
  const draft = { base: "", documents: [{ id: newId(), fields: [] }] };
  const file: OpenFile = { path, savePath: path, revision: "", draft, past: [], future: [], notes: [] };
  useEditor.setState(({ files }) => ({ files: { ...files, [path]: file } }));
  open(path).catch(complain);
}
