// The editor's commands. Each acts on the current document and makes one step of undo.
import { create } from "zustand";
import { tell } from "../app";
import { createNode, type Template } from "../model/create";
import { freeName, put, putOptional, textOf } from "../model/fields";
import { withNewState } from "../model/machine";
import { calleeOf, type Home } from "../model/names";
import * as tree from "../model/tree";
import type { Doc, Field, TreeNode } from "../types";
import { commit, docIn, fileIn, goTo, homesIn, placeIn, select, useEditor } from "./files";

interface Attention {
  /** The empty slot that the next node goes into, while its parent is selected. */
  aim?: tree.Spot;
  /** A node or a state that was just added, and whose form is to take the keys. */
  fresh?: string;
}

export const useAttention = create<Attention>(() => ({}));

export function editDocuments(change: (documents: Doc[]) => Doc[], key?: string, sources?: string[]) {
  const { path = "", draft } = fileIn(useEditor.getState()) ?? {};
  if (!draft || draft.typed !== undefined) return;
  commit({ [path]: { ...draft, documents: change(draft.documents), sources: sources ?? draft.sources } }, key);
}

function editDoc(change: Partial<Doc>, key?: string, sources?: string[]) {
  const doc = docIn(useEditor.getState());
  editDocuments((all) => all.map((other) => (other === doc ? { ...other, ...change } : other)), key, sources);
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

/** Returns the tree with a node at a spot, or else in or after the selected one. */
function placed(node: TreeNode, spot?: tree.Spot): TreeNode {
  const { root, node: selected } = current();
  if (!root) return { ...node, aside: undefined };
  const { aim } = useAttention.getState();
  const near: tree.Spot = aim && aim.id === selected?.id ? aim : { id: (selected ?? root).id, side: "inside" };
  const target = tree.resolve(root, spot ?? near);
  if (target) return tree.insert(root, target, node);
  // Nothing has room, so the tree grows a new root.
  const wraps = node.children.length === 0 && tree.hasRoom(node);
  const wrapped = tree.wrap(root, root.id, wraps ? node : createNode({ kind: "sequence" }));
  return wraps ? wrapped : tree.adopt(wrapped, node);
}

export function aimAt(slot: tree.Spot) {
  select(slot.id);
  useAttention.setState({ aim: slot });
}

function addAs(template: Template, change: (node: TreeNode) => TreeNode) {
  const node = createNode(template);
  setRoot(change(node), node.id);
  const needsValue = template.value === undefined && node.fields.length > 0;
  useAttention.setState({ aim: undefined, fresh: needsValue ? node.id : undefined });
}

export const add = (template: Template, spot?: tree.Spot) => addAs(template, (node) => placed(node, spot));

export function wrap(template: Template) {
  const { root, node } = current();
  addAs(template, (wrapper) =>
    root && node && tree.hasRoom(wrapper) ? tree.wrap(root, node.id, wrapper) : placed(wrapper),
  );
}

export function toggleDisabled() {
  const { node } = current();
  if (node && !node.opaque)
    changeNode({ ...node, fields: putOptional(node.fields, "disabled", tree.isDisabled(node) ? "" : "true") });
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

const sourcesNow = () => fileIn(useEditor.getState())?.draft.sources ?? [];

let clipboard: { node: TreeNode; sources: string[] } | undefined;

export function copy() {
  const { node } = current();
  if (node) clipboard = { node, sources: sourcesNow() };
}

export function cut() {
  copy();
  remove();
}

function placeCopy(original: TreeNode, from: string[], spot?: tree.Spot) {
  const { node, sources } = tree.copyOf(original, from, sourcesNow());
  editDoc({ root: placed(node, spot) }, undefined, sources);
  select(node.id);
}

export function paste() {
  if (clipboard) placeCopy(clipboard.node, clipboard.sources);
}

export function duplicate() {
  const { node } = current();
  if (node) placeCopy(node, sourcesNow(), { id: node.id, side: "after" });
}

export function addDocument(key: "name" | "machine") {
  const { files, path } = useEditor.getState();
  // It takes the place of the blank tree that a new file starts with.
  const isBlank = (doc: Doc) => !doc.origin && !doc.root && doc.fields.length === 0;
  const taken = homesIn(files).filter((home) => home.path !== path || !isBlank(home.doc));
  const name = freeName(
    taken.map((home) => home.name),
    key === "name" ? "tree" : "body",
  );
  const fields = put([], key, name);
  const doc = { id: tree.newId(), fields: key === "name" ? fields : put(fields, "states", put([], "idle", [])) };
  editDocuments((all) => [...all.filter((other) => !isBlank(other)), doc]);
  goTo({ path, document: doc.id });
}

export function removeDocument() {
  const doc = docIn(useEditor.getState());
  editDocuments((all) => all.filter((other) => other !== doc));
}

export function addState(parent?: Field) {
  const { fields, name } = withNewState(docIn(useEditor.getState())?.fields ?? [], parent);
  setDocFields(fields);
  select(name);
  useAttention.setState({ fresh: name });
}

/** Shows another tree, and notes the way back. */
export function descendTo({ path, doc }: Home, selected?: string) {
  const state = useEditor.getState();
  goTo({ path, document: doc.id });
  useEditor.setState({ trail: [...state.trail, { ...placeIn(state), selected }] });
}

export function openSubtree(node: TreeNode) {
  const state = useEditor.getState();
  const callee = calleeOf(node, state.path ?? "", homesIn(state.files));
  if (!callee) return tell(`No file here has a tree named "${textOf(node.fields, node.kind)}".`, true);
  descendTo(callee, node.id);
}

export function goBack() {
  const { trail } = useEditor.getState();
  goTo(trail.at(-1) ?? {});
  useEditor.setState({ trail: trail.slice(0, -1) });
}
