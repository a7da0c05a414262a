// The folder's files as they are being edited, and one history for all of them.
import { create } from "zustand";
import { nameOf } from "../model/fields";
import type { Home } from "../model/names";
import type { Doc, Problem } from "../types";

/** What the disk held at some time. The revision of a missing file is empty. */
export interface Version {
  text: string;
  revision: string;
}

export interface Draft {
  /** What the edits began from. If the disk holds something else, saving needs a merge. */
  ancestor: Version;
  /** The texts that origins refer to: the file's own, then those that nodes were pasted from. */
  sources: string[];
  documents: Doc[];
  /** Text that has not been read, or cannot be. It supersedes the documents. */
  typed?: string;
  removed?: boolean;
}

export interface OpenFile {
  path: string;
  /** Differs from the path for an imported file. */
  savePath: string;
  draft: Draft;
  /** The draft that the disk holds. */
  clean: Draft;
  /** What importing had to say. */
  notes: Problem[];
  /** The files that an imported one cannot be read without. */
  uses?: string[];
  /** Why the file cannot be opened. */
  failure?: string;
  /** The bytes of a file that no draft can spell, such as an imported one, and the draft that they gave. */
  original?: { data: string; draft: Draft };
}

export interface Place {
  path?: string;
  document?: string;
  /** The ID of a node, or the name of a state. */
  selected?: string;
}

/** What undo or redo puts back, and where it shows that. */
export interface Step {
  drafts: Record<string, Draft>;
  place: Place;
  /** The step was saved at once, and so is its undo. */
  saved?: boolean;
}

export interface EditorState extends Place {
  files: Record<string, OpenFile>;
  past: Step[];
  future: Step[];
  /** Edits in a row with one key, such as typing in one field, are undone together. */
  lastEdit?: string;
  /** Files that were changed in one step. They are saved together. */
  tied: string[];
  /** Where subtrees were opened from. */
  trail: Place[];
  mode: "picture" | "source" | "merge";
}

const longestHistory = 300;

export const useEditor = create<EditorState>(() => ({
  files: {},
  past: [],
  future: [],
  tied: [],
  trail: [],
  mode: "picture",
}));

export const isDirty = (file: OpenFile) => file.draft !== file.clean && isListed(file);

export const isImported = (file: OpenFile) => file.savePath !== file.path;

export const isListed = (file: OpenFile) => !file.draft.removed || !file.clean.removed;

export const inConflict = (file: OpenFile) =>
  isDirty(file) && file.draft.ancestor.revision !== file.clean.ancestor.revision;

export function fileIn(state: EditorState): OpenFile | undefined {
  const file = state.files[state.path ?? ""];
  return file && isListed(file) ? file : undefined;
}

export function docIn(state: EditorState): Doc | undefined {
  const draft = fileIn(state)?.draft;
  const documents = draft?.removed ? [] : draft?.documents;
  return documents?.find((doc) => doc.id === state.document) ?? documents?.[0];
}

/** Lists the trees and machines of the folder. */
export const homesIn = (files: EditorState["files"]): Home[] =>
  Object.values(files)
    .filter(({ draft }) => !draft.removed)
    .sort((a, b) => a.path.localeCompare(b.path))
    .flatMap((file) =>
      file.draft.documents.map((doc) => ({
        path: file.path,
        doc,
        name: nameOf(doc, file.path),
        imported: isImported(file),
      })),
    );

export function missingFile(path: string): OpenFile {
  const clean = { ancestor: { text: "", revision: "" }, sources: [""], documents: [], removed: true };
  return { path, savePath: path, draft: clean, clean, notes: [] };
}

export const fileAt = (path: string) => useEditor.getState().files[path] ?? missingFile(path);

/** Changes a file without a step of undo. */
export function patch(path: string, change: Partial<OpenFile>) {
  useEditor.setState(({ files }) => ({ files: { ...files, [path]: { ...fileAt(path), ...change } } }));
}

export const placeIn = ({ path, document, selected }: Place): Place => ({ path, document, selected });

export const select = (selected?: string) => useEditor.setState({ selected });

export function goTo(place: Place) {
  const elsewhere = place.path !== useEditor.getState().path;
  useEditor.setState({ ...placeIn(place), ...(elsewhere && { mode: "picture" }) });
  history.replaceState(null, "", `#${encodeURIComponent(place.path ?? "")}`);
}

/** Shows a file, at the tree with this name or else its first document. */
export function open(path: string, tree?: string) {
  goTo({ path, document: fileAt(path).draft.documents.find((doc) => nameOf(doc, path) === tree)?.id });
  useEditor.setState({ trail: [] });
}

/** Puts drafts in their files, and returns those that were there. */
function swap(drafts: Step["drafts"]): Step["drafts"] {
  const paths = Object.keys(drafts);
  const before = Object.fromEntries(paths.map((path) => [path, fileAt(path).draft]));
  const changed = Object.entries(drafts).map(([path, draft]) => [path, { ...fileAt(path), draft }]);
  useEditor.setState(({ files }) => ({ files: { ...files, ...Object.fromEntries(changed) } }));
  useEditor.setState(({ tied }) => ({
    tied: [...new Set(paths.length > 1 ? [...tied, ...paths] : tied)].filter((path) => isDirty(fileAt(path))),
  }));
  return before;
}

/** Changes any number of files, as one step of undo. */
export function commit(drafts: Step["drafts"], key?: string, saved?: boolean) {
  const state = useEditor.getState();
  const lastEdit = key && `${state.path} ${key}`;
  const step = { drafts: swap(drafts), place: placeIn(state), saved };
  const continues = lastEdit !== undefined && lastEdit === state.lastEdit;
  useEditor.setState({
    past: continues ? state.past : [...state.past, step].slice(-longestHistory),
    future: [],
    lastEdit,
  });
}

/** Returns the step that it took. */
export function travel(way: "undo" | "redo") {
  const state = useEditor.getState();
  const [from, to] = way === "undo" ? (["past", "future"] as const) : (["future", "past"] as const);
  const step = state[from].at(-1);
  if (!step) return;
  const back = { ...step, drafts: swap(step.drafts) };
  useEditor.setState({ [from]: state[from].slice(0, -1), [to]: [...state[to], back], lastEdit: undefined });
  goTo(step.place);
  return step;
}

/** Notes that a draft is on disk now. Undo may go on past it, and that is no conflict. */
export function markSaved(path: string, saved: Draft, version: Version) {
  const moved = new Map<Draft, Draft>();
  const move = (draft: Draft) => {
    if (draft.ancestor.revision !== saved.ancestor.revision) return draft;
    if (!moved.has(draft)) moved.set(draft, { ...draft, ancestor: version });
    return moved.get(draft) ?? draft;
  };
  const moveStep = (step: Step) => {
    const draft = step.drafts[path];
    return draft ? { ...step, drafts: { ...step.drafts, [path]: move(draft) } } : step;
  };
  useEditor.setState(({ past, future, tied }) => ({
    past: past.map(moveStep),
    future: future.map(moveStep),
    tied: tied.filter((other) => other !== path),
    lastEdit: undefined,
  }));
  const { draft, original } = fileAt(path);
  patch(path, {
    draft: move(draft),
    clean: move(saved),
    original: original && { ...original, draft: move(original.draft) },
  });
}

/** Returns the original that saving must bring back, after an undo. */
export function originalToRestore(file: OpenFile) {
  const { original, draft, clean } = file;
  const wanted = isImported(file) ? clean.removed && !draft.removed : draft === original?.draft && draft !== clean;
  return wanted ? original : undefined;
}

/** Spells a draft as the server takes it. */
export function changeOf(file: OpenFile) {
  const { ancestor, sources, documents, typed, removed } = file.draft;
  if (removed) return { path: file.path, revision: ancestor.revision, removed };
  const original = originalToRestore(file)?.data;
  if (original !== undefined) return { path: file.path, revision: ancestor.revision, original };
  const [base, ...borrowed] = sources;
  const replaces = isImported(file) ? file.path : undefined;
  return { path: file.savePath, revision: ancestor.revision, base, borrowed, documents, typed, replaces };
}

/** Spells a file together with the other drafts, which its trees may call. */
export function requestOf(file: OpenFile) {
  const others = Object.values(useEditor.getState().files).filter(
    (other) => other.path !== file.path && isDirty(other),
  );
  return { ...changeOf(file), others: others.map(changeOf) };
}
