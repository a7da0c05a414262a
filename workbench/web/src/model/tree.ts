// Pure operations on trees. Each returns a new root and shares what it did not touch.
import { kindOf, useApp } from "../app";
import type { Field, Shape, TreeNode } from "../types";
import { mapSame, textOf } from "./fields";

export type Side = "before" | "after" | "inside";

export interface Spot {
  id: string;
  side: Side;
  /** Chooses between the two places inside a guard and its like. */
  aside?: boolean;
}

// Drafts outlive the page, so its IDs must differ from those of any other.
const page = Math.random().toString(36).slice(2, 8);
let lastId = 0;
export const newId = () => `${page}-${++lastId}`;

export const shapeOf = (node: TreeNode): Shape => (node.opaque ? "leaf" : (kindOf(node.kind)?.shape ?? "open"));

export const takesMany = (node: TreeNode) => capacityOf(shapeOf(node)) === Infinity;

const capacities = { leaf: 0, wrap: 1, do: 1, pair: 2, list: Infinity, open: Infinity, cases: Infinity };

export const capacityOf = (shape: Shape) => capacities[shape];

export const hasRoom = (node: TreeNode) => node.children.length < capacityOf(shapeOf(node));

export const isDisabled = (node: TreeNode) => textOf(node.fields, "disabled") === "true";

/** What a kind with two places calls the one beside its child, and the word that marks it. */
export function asideOf({ kind }: TreeNode) {
  if (kind === "finally") return { noun: "clean-up", mark: "end", first: false };
  return kind === "guard" ? { noun: "test", mark: "if", first: true } : { noun: "task", mark: "also", first: true };
}

/** Returns the places in a node that must be filled, and are not. */
export function slotsOf(node: TreeNode): { noun: string; aside: boolean }[] {
  const shape = kindOf(node.kind) ? shapeOf(node) : "leaf";
  const lacks = (aside: boolean) => !node.children.some((child) => Boolean(child.aside) === aside);
  const child = shape !== "leaf" && lacks(false) ? [{ noun: "child", aside: false }] : [];
  return shape === "pair" && lacks(true) ? [{ noun: asideOf(node).noun, aside: true }, ...child] : child;
}

export function flatten(root: TreeNode): TreeNode[] {
  const all: TreeNode[] = [];
  const visit = (node: TreeNode) => {
    all.push(node);
    node.children.forEach(visit);
  };
  visit(root);
  return all;
}

/** Returns the nodes from the root down to the one with this ID, or none. */
export function pathTo(root: TreeNode | undefined, id: string | undefined): TreeNode[] {
  if (!root || id === undefined) return [];
  if (root.id === id) return [root];
  for (const child of root.children) {
    const path = pathTo(child, id);
    if (path.length > 0) return [root, ...path];
  }
  return [];
}

export const find = (root: TreeNode | undefined, id: string | undefined) => pathTo(root, id).at(-1);

export function update(root: TreeNode, id: string, change: (node: TreeNode) => TreeNode): TreeNode {
  if (root.id === id) return change(root);
  const children = mapSame(root.children, (child) => update(child, id, change));
  return children === root.children ? root : { ...root, children };
}

export function remove(root: TreeNode, id: string): TreeNode | undefined {
  const parent = pathTo(root, id).at(-2);
  if (!parent) return root.id === id ? undefined : root;
  return update(root, parent.id, (node) => ({ ...node, children: node.children.filter((child) => child.id !== id) }));
}

/** Drops a weight, a score or a case that the new parent has no use for. */
function suit(node: TreeNode, parent: TreeNode): TreeNode {
  const wanted = kindOf(parent.kind)?.childSetting?.key;
  const fields = node.fields.filter((field) => field.key === wanted || !isChildSetting(field));
  return { ...node, fields, aside: undefined };
}

const isChildSetting = (field: Field) =>
  useApp.getState().workspace.kinds.some((kind) => kind.childSetting?.key === field.key);

export const withoutChildSettings = (node: TreeNode) => ({
  ...node,
  fields: node.fields.filter((field) => !isChildSetting(field)),
});

const testKinds = ["condition", "check", "signal", "in_state", "leaf", "invert", "best"];

/** Adds a last child. A kind with two places gives it the one that is free, wanted or fitting. */
export function adopt(parent: TreeNode, node: TreeNode, wantsAside?: boolean): TreeNode {
  const child = suit(node, parent);
  if (shapeOf(parent) !== "pair") return { ...parent, children: [...parent.children, child] };
  const [other] = parent.children;
  const { first } = asideOf(parent);
  const fitsAside = parent.kind === "guard" ? testKinds.includes(child.kind) : first;
  const aside = other ? !other.aside : (wantsAside ?? fitsAside);
  const placed = { ...child, aside };
  return { ...parent, children: aside === first ? [placed, ...parent.children] : [...parent.children, placed] };
}

/** Returns the place nearest to a spot that can take a node, if there is one. */
export function resolve(root: TreeNode, spot: Spot): Spot | undefined {
  const path = pathTo(root, spot.id);
  const node = path.at(-1);
  if (node && spot.side === "inside" && hasRoom(node)) return spot;
  for (let i = path.length - 1; i > 0; i--) {
    const [parent, child] = [path[i - 1], path[i]];
    if (!parent || !child) break;
    if (takesMany(parent)) return { id: child.id, side: spot.side === "before" ? "before" : "after" };
    if (hasRoom(parent)) return { id: parent.id, side: "inside" };
  }
  return undefined;
}

/** Inserts at a spot that came from resolve. */
export function insert(root: TreeNode, spot: Spot, node: TreeNode): TreeNode {
  const parent = pathTo(root, spot.id).at(-2);
  if (spot.side === "inside" || !parent) return update(root, spot.id, (target) => adopt(target, node, spot.aside));
  const index = parent.children.findIndex((child) => child.id === spot.id) + (spot.side === "after" ? 1 : 0);
  return update(root, parent.id, (p) => ({ ...p, children: p.children.toSpliced(index, 0, suit(node, p)) }));
}

export function move(root: TreeNode, id: string, spot: Spot): TreeNode {
  const node = find(root, id);
  const rest = remove(root, id);
  return node && rest && find(rest, spot.id) ? insert(rest, spot, node) : root;
}

/** Puts next where old stands, with old's role, weight, score and case. */
export function succeed(old: TreeNode, next: TreeNode): TreeNode {
  const fields = [...next.fields.filter((field) => !isChildSetting(field)), ...old.fields.filter(isChildSetting)];
  return { ...next, fields, aside: old.aside };
}

export const wrap = (root: TreeNode, id: string, wrapper: TreeNode) =>
  update(root, id, (node) => succeed(node, adopt(wrapper, withoutChildSettings(node), false)));

export function onlyChild(node: TreeNode): TreeNode | undefined {
  const main = node.children.filter((child) => !child.aside);
  return main.length === 1 ? main[0] : undefined;
}

/** Replaces a node by its child, which keeps the comments of both. */
export const unwrap = (root: TreeNode, id: string) =>
  update(root, id, (node) => {
    const child = onlyChild(node);
    const absorbed = [node.absorbed, node.origin, child?.absorbed].flatMap((origins) => origins ?? []);
    return child ? succeed(node, { ...child, absorbed }) : node;
  });

/** The origins of a draft's second source count from this, those of its third from its double, and so on. */
const originsPerSource = 2 ** 24;

/** Copies a branch into a draft, which gains the sources that hold the branch's comments. */
export function copyOf(branch: TreeNode, from: string[], into: string[]): { node: TreeNode; sources: string[] } {
  let sources = into;
  const indexes = new Map<number, number>();
  const moved = (origin: number) => {
    const index = Math.floor(origin / originsPerSource);
    const text = from[index] ?? "";
    if (!indexes.has(index) && !sources.includes(text)) sources = [...sources, text];
    indexes.set(index, indexes.get(index) ?? sources.indexOf(text));
    return (origin % originsPerSource) + (indexes.get(index) ?? 0) * originsPerSource;
  };
  const copyField = (field: Field): Field => ({
    ...field,
    origin: field.origin && moved(field.origin),
    fields: field.fields?.map(copyField),
  });
  const copy = (node: TreeNode): TreeNode => ({
    ...node,
    id: newId(),
    origin: node.origin && moved(node.origin),
    absorbed: node.absorbed?.map(moved),
    fields: node.fields.map(copyField),
    children: node.children.map(copy),
  });
  const node = copy(branch);
  return { node, sources };
}
