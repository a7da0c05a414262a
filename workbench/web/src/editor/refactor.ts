// The commands that reach beyond one tree. Each is one step of undo.
import { useMemo } from "react";
import { create } from "zustand";
import { tell } from "../app";
import { counted } from "../model/describe";
import { extract } from "../model/extract";
import { fieldOf, holdsAlias, mapSame } from "../model/fields";
import { callsBeyondReach, isSame, isWord, mapNames, type Name, usesIn } from "../model/names";
import { find, flatten } from "../model/tree";
import { editDocuments } from "./edits";
import { commit, type Draft, docIn, homesIn, isImported, select, useEditor } from "./files";

export function useHomes() {
  const files = useEditor((state) => state.files);
  return useMemo(() => homesIn(files), [files]);
}

interface LeftOut {
  name: string;
  calls: ReturnType<typeof callsBeyondReach>;
  files: { path: string; why: string }[];
}

/** What the last rename could not follow. It stands until the user closes it, or takes a step back. */
export const useLeftOut = create<{ left?: LeftOut }>(() => ({}));

useEditor.subscribe(
  (now, before) => now.future.length > before.future.length && useLeftOut.setState({ left: undefined }),
);

/** Says why a name cannot become another, if it cannot. */
function objection(name: Name, text: string, uses: ReturnType<typeof usesIn>): string | undefined {
  if (name.sort === "variable" && !isWord(text)) return "A variable's name takes letters, digits and _.";
  if (text === "" || text.startsWith("$")) return `A ${name.sort} cannot be named "${text}".`;
  const ofSort = uses.filter((use) => use.name.sort === name.sort);
  const declarers = new Set(ofSort.filter((use) => use.declares && isSame(use.name, name)).map((use) => use.home));
  const clash = ofSort.find((use) => {
    if (use.name.text !== text) return false;
    if (name.sort === "signal" || name.sort === "leaf") return name.sort === "signal";
    const bothShared = name.sort === "variable" && !name.owner && !use.name.owner;
    // Renaming a name that nothing declares mends a mistake.
    return use.declares && declarers.size > 0 && (name.sort === "tree" || bothShared || declarers.has(use.home));
  });
  return clash && `${clash.home.path} has a ${name.sort} named "${text}" already.`;
}

/** Renames all over the folder, and returns whether it did. */
export function rename(name: Name, text: string): boolean {
  const { files, selected } = useEditor.getState();
  const homes = homesIn(files);
  const uses = usesIn(homes);
  const why = objection(name, text, uses);
  if (why) {
    tell(why, true);
    return false;
  }
  const drafts: Record<string, Draft> = {};
  const left: LeftOut["files"] = [];
  for (const file of Object.values(files)) {
    const { path, draft } = file;
    const documents = mapSame(draft.documents, (doc) => {
      const home = homes.find((other) => other.doc === doc);
      return home ? mapNames(home, homes, (use) => (isSame(use.name, name) ? text : use.name.text)) : doc;
    });
    const foreign = isImported(file) && path !== useEditor.getState().path;
    if (draft.removed) continue;
    if (file.failure) left.push({ path, why: "cannot be opened" });
    else if (draft.typed?.includes(name.text)) left.push({ path, why: "not valid YAML" });
    else if (foreign && documents !== draft.documents) left.push({ path, why: "imported" });
    else if (documents !== draft.documents) drafts[path] = { ...draft, documents };
  }
  const count = uses.filter((use) => isSame(use.name, name) && drafts[use.home.path]).length;
  if (count > 0) commit(drafts);
  const calls = callsBeyondReach(name, homes);
  useLeftOut.setState({ left: calls.length + left.length > 0 ? { name: name.text, calls, files: left } : undefined });
  if (name.sort === "state" && selected === name.text) select(text);
  const done = `Renamed ${counted(count, "use")} in ${counted(Object.keys(drafts).length, "file")}.`;
  const unsure =
    name.sort === "state" && name.owner && uses.some((use) => isSame(use.name, { ...name, owner: undefined }));
  if (unsure) tell(`${done} Trees that fit another machine as well keep "${name.text}".`, true);
  else if (count > 1) tell(done);
  return count > 0;
}

/** Moves the selected branch into a new tree of the same file. */
export function extractSubtree(typed: string) {
  const state = useEditor.getState();
  const homes = homesIn(state.files);
  const home = homes.find(({ doc }) => doc === docIn(state));
  const branch = find(home?.doc.root, state.selected);
  if (!home || !branch) return;
  const taken = homes.map(({ name }) => name);
  const name = typed.trim();
  if (name === "") return;
  if (taken.includes(name)) return tell(`There is a tree named "${name}" already.`, true);
  const { caller, call, subtree } = extract(branch, name, home, homes);
  // An alias hides the variables behind it, and reaches no further than its own tree.
  const lists = ["vars", "params"].flatMap((key) => fieldOf(home.doc.fields, key) ?? []);
  const hidden = lists.some((list) => (list.fields ? fieldOf(list.fields, "<<") : holdsAlias(list)));
  if (
    hidden ||
    subtree.fields.some(holdsAlias) ||
    flatten(branch).some((node) => node.opaque || node.fields.some(holdsAlias))
  )
    return tell("A branch cannot be moved while it, or a variable of its own, is written with a YAML alias.", true);
  editDocuments((all) => [...all.map((doc) => (doc === home.doc ? caller : doc)), subtree]);
  select(call.id);
}
