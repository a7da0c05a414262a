// The commands that change the disk. One that renames, deletes or converts files is one step of undo, is saved at once,
// and is refused if it would break the folder.
import { call } from "../api";
import { tell, useApp } from "../app";
import { mapSame, nameOf } from "../model/fields";
import { afterMove } from "../model/includes";
import type { Report } from "../types";
import { readTyped } from "./check";
import {
  changeOf,
  commit,
  type Draft,
  fileAt,
  goTo,
  isDirty,
  isImported,
  type OpenFile,
  type Step,
  travel,
  useEditor,
} from "./files";
import { freePath } from "./folder";
import { enqueue, withTied, write } from "./sync";

type Drafts = Step["drafts"];

const present = () => Object.values(useEditor.getState().files).filter(({ draft }) => !draft.removed);

async function errorsWith(files: OpenFile[]) {
  const { problems } = await call<Report>("project/check", { changes: files.filter(isDirty).map(changeOf) });
  return problems.filter(({ severity }) => severity === "error");
}

/** The plan is asked twice, since the user may go on editing while the server checks it. */
async function operate(refusal: string, plan: () => Drafts) {
  await readTyped();
  const planned = plan();
  const files = withTied(Object.keys(planned)).map(fileAt);
  const after = await errorsWith(files.map((file) => ({ ...file, draft: planned[file.path] ?? file.draft })));
  const before = after.length > 0 ? await errorsWith(files) : [];
  if (after.length > before.length) {
    const [error] = after.filter(({ message }) => !before.some((old) => old.message === message)).concat(after);
    throw new Error(`${refusal}, since the folder would no longer bake. ${error?.position}: ${error?.message}`);
  }
  const drafts = plan();
  commit(
    drafts,
    undefined,
    Object.entries(drafts).some(([path, draft]) => isDirty({ ...fileAt(path), draft })),
  );
  return Object.keys(drafts);
}

const removal = ({ draft, clean }: OpenFile): Draft => (clean.removed ? clean : { ...draft, removed: true });

/** Takes files to new paths, and mends the includes. The trees of a redundant file are at its new path anyway. */
function moving(targets: Map<string, string>, redundant: string[]): Drafts {
  const moved = (path: string) => targets.get(path) ?? path;
  const drafts: Drafts = {};
  for (const file of present()) {
    const { path, draft } = file;
    const target = fileAt(moved(path));
    const documents = mapSame(draft.documents, (doc) => afterMove(doc, path, moved));
    if (targets.has(path)) drafts[path] = removal(file);
    if (targets.has(path) && !redundant.includes(path)) {
      if (draft.typed !== undefined) throw new Error(`Make ${path} valid YAML first.`);
      drafts[target.path] = { ...draft, documents, ancestor: target.clean.ancestor };
    } else if (!targets.has(path) && documents !== draft.documents && draft.typed === undefined && !isImported(file)) {
      drafts[path] = { ...draft, documents };
    }
  }
  return drafts;
}

async function move(refusal: string, targets: Map<string, string>, redundant: string[] = []) {
  const paths = await operate(refusal, () => moving(targets, redundant));
  const place = useEditor.getState();
  goTo({ ...place, path: targets.get(place.path ?? "") ?? place.path });
  await write(paths);
}

export function renameFile(file: OpenFile, name: string) {
  const to = name.trim() === file.path ? undefined : freePath(name);
  if (to) enqueue(() => move("Not renamed", new Map([[file.path, to]])));
}

/** The server takes no larger request than 16 MiB. */
const fitsUndo = (files: OpenFile[]) => files.reduce((sum, file) => sum + (file.original?.data.length ?? 0), 0) < 15e6;

export function deleteFile(file: OpenFile) {
  const { path } = file;
  if (!fitsUndo([file]) && !confirm(`Delete ${path}? It is too large for undo to bring it back.`)) return;
  enqueue(async () => write(await operate("Not deleted", () => ({ [path]: removal(fileAt(path)) }))));
}

/** Returns imported files with all the others that they use, or that use them. */
export function convertedWith(files: OpenFile[]): OpenFile[] {
  const uses = (user: OpenFile, used: OpenFile) => user.uses?.includes(used.path);
  const imported = present().filter(isImported);
  const group = new Set(imported.filter(({ path }) => files.some((file) => file.path === path)));
  for (const member of group) {
    for (const other of imported) if (uses(member, other) || uses(other, member)) group.add(other);
  }
  return [...group];
}

const namesIn = ({ path, draft }: OpenFile) => (draft.removed ? [] : draft.documents.map((doc) => nameOf(doc, path)));

/** Whether the file that an imported one would be saved as is there, and has its trees. */
export const hasNativeCopy = (file: OpenFile) =>
  namesIn(fileAt(file.savePath)).some((name) => namesIn(file).includes(name));

/**
 * Gives a native path to each file whose trees another will hold: one that was converted before, a project file, or one
 * whose trees mean something else to the file that includes it, and so are copied there.
 */
function redundantIn(group: OpenFile[]): Map<string, string> {
  const { files } = useApp.getState().workspace;
  const ownTrees = ({ path }: OpenFile) => files.find((file) => file.path === path)?.trees.length ?? 0;
  const holders = new Map(group.filter(hasNativeCopy).map(({ path, savePath }) => [path, savePath]));
  for (const file of group.toSorted((a, b) => ownTrees(a) - ownTrees(b))) {
    const others = group.filter(
      (other) =>
        !holders.has(other.path) && (other.uses?.includes(file.path) || (ownTrees(file) === 0 && other !== file)),
    );
    const held = namesIn(file).map((name) => others.find((other) => namesIn(other).includes(name)));
    if (!holders.has(file.path) && held[0] && held.every(Boolean)) holders.set(file.path, held[0].savePath);
  }
  return holders;
}

/** Replaces imported files by native ones, and returns whether the user agreed. */
async function convert(files: OpenFile[]) {
  const group = convertedWith(files);
  const redundant = redundantIn(group);
  const targets = new Map(group.map(({ path, savePath }) => [path, redundant.get(path) ?? savePath]));
  const written = group.filter(({ path }) => !redundant.has(path));
  const edited = group.find((file) => redundant.has(file.path) && isDirty(file));
  if (edited) {
    const holder = targets.get(edited.path);
    throw new Error(
      `Not converted: ${holder} has its own copy of ${edited.path}. Convert without edits, and make them there.`,
    );
  }
  for (const file of written) {
    const rival = written.some((other) => other !== file && other.savePath === file.savePath);
    if (rival || !fileAt(file.savePath).draft.removed)
      throw new Error(`Not converted: the name ${file.savePath} is taken.`);
  }
  const list = [...targets].map(([from, to]) => `${from} → ${to}`).join("\n");
  const undo = fitsUndo(group) ? "Undo brings them back." : "They are too large for undo to bring them back.";
  if (!confirm(`Convert to YAML, and delete the originals? ${undo}\n\n${list}`)) return false;
  await move("Not converted", targets, [...redundant.keys()]);
  return true;
}

export function saveFiles(paths: string[]) {
  enqueue(async () => {
    const imported = paths.map(fileAt).filter((file) => isImported(file) && !file.draft.removed && !file.clean.removed);
    const broken = imported.find((file) => file.failure);
    if (broken) return tell(`${broken.path} cannot be converted until its error is mended.`, true);
    if (imported.length === 0 || (await convert(imported))) await write(paths);
  });
}

export const save = () => saveFiles([useEditor.getState().path ?? ""]);

export function undoOrRedo(way: "undo" | "redo") {
  const step = travel(way);
  if (step?.saved) enqueue(() => write(Object.keys(step.drafts)));
}
