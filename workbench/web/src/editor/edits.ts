// The editor's commands. Each acts on the current document and makes one step of undo.
import { complain, tell, useApp } from "../app";
import { createNode, type Template } from "../model/create";
import { nameOf, textOf } from "../model/fields";
import * as tree from "../model/tree";
import type { Doc, Field, TreeNode } from "../types";
import { commit, docIn, fileIn, open, select, useEditor } from "./files";

function editDocuments(change: (documents: Doc[]) => Doc[], key?: string) {
  const file = fileIn(useEditor.getState());
  if (file && !file.broken) commit(file, { ...file.draft, documents: change(file.draft.documents) }, key);
}

function editDoc(change: Partial<Doc>, key?: string) {
  const doc = docIn(useEditor.getState());
  editDocuments((all) => all.map((other) => (other === doc ? { ...other, ...change } : other)), key);
}

function current() {
  const state = useEditor.getState();
  const root = docIn(state)?.root;
  const path = tree.pathTo(root, state.selected);
  return { root, node: path.at(-1), parent: path.at(-2) };
}

function setRoot(root: TreeNode | undefined, selected: string | undefined, key?: string) {
  if (root !== current().root) editDoc({ root }, key);
  select(selected);
}

export const setDocFields = (fields: Field[], key?: string) => editDoc({ fields }, key);

export function changeNode(node: TreeNode, key?: string) {
  const { root } = current();
  if (root)
    setRoot(
      tree.update(root, node.id, () => node),
      node.id,
      key,
    );
}

/** Adds a node at a spot, or else in or after the selected one. */
function place(node: TreeNode, spot?: tree.Spot) {
  const { root, node: selected } = current();
  if (!root) return setRoot({ ...node, aside: undefined }, node.id);
  const target = tree.resolve(root, spot ?? { id: (selected ?? root).id, side: "inside" });
  if (target) return setRoot(tree.insert(root, target, node), node.id);
  // Nothing has room, so the tree grows a new root.
  const wraps = node.children.length === 0 && tree.hasRoom(node);
  const top = wraps ? node : createNode({ kind: "sequence" });
  const wrapped = tree.wrap(root, root.id, top);
  setRoot(wraps ? wrapped : tree.adopt(wrapped, node), node.id);
}

export const add = (template: Template, spot?: tree.Spot) => place(createNode(template), spot);

export function wrap(template: Template) {
  const { root, node } = current();
  const wrapper = createNode(template);
  if (root && node && tree.hasRoom(wrapper)) setRoot(tree.wrap(root, node.id, wrapper), wrapper.id);
  else add(template);
}

export function unwrap() {
  const { root, node } = current();
  const child = node && tree.onlyChild(node);
  if (root && node && child) setRoot(tree.unwrap(root, node.id), child.id);
}

export function move(id: string, spot: tree.Spot) {
  const { root } = current();
  if (root) setRoot(tree.move(root, id, spot), id);
}

export function shift(by: -1 | 1) {
  const { node, parent } = current();
  const other = node && parent && tree.takesMany(parent) && parent.children[parent.children.indexOf(node) + by];
  if (other) move(node.id, { id: other.id, side: by < 0 ? "before" : "after" });
}

export function remove() {
  const { root, node, parent } = current();
  if (root && node) setRoot(tree.remove(root, node.id), parent?.id);
}

let clipboard: TreeNode | undefined;

export function copy() {
  clipboard = current().node ?? clipboard;
}

export function cut() {
  copy();
  remove();
}

export function paste() {
  if (clipboard) place(tree.copyOf(clipboard));
}

export function duplicate() {
  const { node } = current();
  if (node) place(tree.copyOf(node), { id: node.id, side: "after" });
}

export function addDocument(key: "name" | "machine") {
  const documents = fileIn(useEditor.getState())?.draft.documents ?? [];
  const text = `${key === "name" ? "tree" : "body"}${documents.length + 1}`;
  editDocuments((all) => [...all, { id: tree.newId(), fields: [{ key, text }] }]);
  useEditor.setState({ documentIndex: documents.length, selected: undefined });
}

export function removeDocument() {
  const doc = docIn(useEditor.getState());
  editDocuments((all) => all.filter((other) => other !== doc));
}

export async function openSubtree(node: TreeNode) {
  const state = useEditor.getState();
  const { path = "", documentIndex, trail } = state;
  const name = textOf(node.fields, "subtree");
  const isHere = fileIn(state)?.draft.documents.some((doc) => nameOf(doc, path) === name);
  const homes = useApp.getState().workspace.files.filter((file) => file.trees.includes(name));
  const home = isHere ? path : (homes.find((file) => file.native) ?? homes[0])?.path;
  if (home === undefined) return tell(`No file here has a tree named "${name}".`, true);
  await open(home, name).catch(complain);
  useEditor.setState({ trail: [...trail, { path, documentIndex, selected: node.id }] });
}

export function goBack() {
  const { trail } = useEditor.getState();
  useEditor.setState({ ...trail.at(-1), trail: trail.slice(0, -1) });
}
