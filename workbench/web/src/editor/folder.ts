// The commands on whole drafts. Each is one step of undo.
import { tell } from "../app";
import { newId } from "../model/tree";
import { commit, fileAt, goTo, isDirty, type OpenFile, open, useEditor } from "./files";

/** Returns the path of a new file for what was typed, or says what is wrong with it. */
export function freePath(name: string): string | undefined {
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
