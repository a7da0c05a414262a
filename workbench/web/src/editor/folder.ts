// The commands on whole files. Each is one step of undo.
import { tell } from "../app";
import { fieldOf, isMachine, itemsOf, listOf, put, stemOf, textOf } from "../model/fields";
import { newId } from "../model/tree";
import type { Doc } from "../types";
import { commit, type Draft, fileAt, goTo, isDirty, isImported, type OpenFile, open, useEditor } from "./files";
import { saveFiles } from "./sync";

/** Returns the path of a new file for what was typed, or says what is wrong with it. */
function freePath(name: string): string | undefined {
  const typed = name.trim();
  const path = /\.bt\.ya?ml$/.test(typed) ? typed : `${typed.replace(/\.(bt|ya?ml)$/, "")}.bt.yaml`;
  if (path.split("/").some((part) => part === "" || part.startsWith(".")) || /[\\:]/.test(path)) {
    tell(`"${typed}" is not the name of a visible file in the folder. Write it as guard, or as enemies/guard.`, true);
  } else if (!fileAt(path).draft.removed) tell(`${path} exists already.`, true);
  else return path;
}

export function createFile(name: string) {
  const path = freePath(name);
  if (!path) return;
  open(path);
  commit({
    [path]: { ancestor: fileAt(path).clean.ancestor, sources: [""], documents: [{ id: newId(), fields: [] }] },
  });
}

const folderOf = (path: string) => path.split("/").slice(0, -1);

function resolve(file: string, relative: string): string {
  const parts = folderOf(file);
  for (const part of relative.split(/[/\\]/)) {
    if (part === "..") parts.pop();
    else if (part !== ".") parts.push(part);
  }
  return parts.join("/");
}

function relative(file: string, target: string): string {
  const [from, to] = [folderOf(file), target.split("/")];
  const differs = from.findIndex((part, i) => part !== to[i]);
  const shared = differs < 0 ? from.length : differs;
  return [...from.slice(shared).map(() => ".."), ...to.slice(shared)].join("/");
}

/** Keeps a document's includes, and its name, as they were before a file moved. */
function afterMove(doc: Doc, home: string, moved: (path: string) => string): Doc {
  const before = itemsOf(textOf(doc.fields, "include"));
  const after = before.map((include) => {
    const target = moved(resolve(home, include));
    return resolve(moved(home), include) === target ? include : relative(moved(home), target);
  });
  let { fields } = doc;
  if (after.some((include, i) => include !== before[i])) fields = put(fields, "include", listOf(after));
  if (stemOf(moved(home)) !== stemOf(home) && !isMachine(doc) && !fieldOf(fields, "name")) {
    fields = [{ key: "name", text: stemOf(home) }, ...fields];
  }
  return fields === doc.fields ? doc : { ...doc, fields };
}

export function renameFile(file: OpenFile, name: string) {
  if (file.draft.typed !== undefined) return tell("Make the file valid YAML first.", true);
  const to = name.trim() === file.path ? undefined : freePath(name);
  if (!to) return;
  const moved = (path: string) => (path === file.path ? to : path);
  const drafts: Record<string, Draft> = { [file.path]: removal(file) };
  for (const other of Object.values(useEditor.getState().files)) {
    const { path, draft } = other;
    if (draft.removed || draft.typed !== undefined || isImported(other)) continue;
    const documents = draft.documents.map((doc) => afterMove(doc, path, moved));
    if (path === file.path) drafts[to] = { ...draft, documents, ancestor: fileAt(to).clean.ancestor };
    else if (documents.some((doc, i) => doc !== draft.documents[i])) drafts[path] = { ...draft, documents };
  }
  commit(drafts);
  goTo({ ...useEditor.getState(), path: to });
  saveFiles([to]);
}

const removal = ({ draft, clean }: OpenFile): Draft => (clean.removed ? clean : { ...draft, removed: true });

export function deleteFile(file: OpenFile) {
  // Undo has only the text that the page holds.
  if ((isImported(file) || file.failure) && !confirm(`Delete ${file.path}? Undo cannot bring it back.`)) return;
  commit({ [file.path]: removal(file) });
  saveFiles([file.path]);
}

export function discard(file: OpenFile) {
  if (isDirty(file)) commit({ [file.path]: file.clean });
}

export function closeFile(file: OpenFile) {
  if (isDirty(file)) tell(`Dropped the edits of ${file.path}. Undo brings them back.`);
  discard(file);
  goTo({});
}

/** Ends a conflict, with the text of a merge or else with the draft as it is. */
export function settle({ path, draft, clean }: OpenFile, merged?: string) {
  const settled = { ...draft, ancestor: clean.ancestor, typed: merged ?? draft.typed };
  commit({ [path]: merged === clean.ancestor.text ? clean : settled });
  useEditor.setState({ mode: "picture" });
}

/** Takes the edits of a file to the name that another program gave it. */
export function follow(file: OpenFile, renamed: OpenFile) {
  commit({ [file.path]: file.clean, [renamed.path]: file.draft });
  open(renamed.path);
}
