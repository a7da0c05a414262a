// Pure operations on trees. Each returns a new root and shares what it did not touch.
import { kindOf } from "../app";
import type { Field, Shape, TreeNode } from "../types";

export type Side = "before" | "after" | "inside";

export interface Spot {
  id: string;
  side: Side;
}

let lastId = 0;
export const newId = () => `n${++lastId}`;

export const shapeOf = (node: TreeNode): Shape => (node.opaque ? "leaf" : (kindOf(node.kind)?.shape ?? "open"));

export const takesMany = (node: TreeNode) => shapeOf(node) === "list" || shapeOf(node) === "open";

export const capacityOf = (shape: Shape) =>
  ({ leaf: 0, wrap: 1, do: 1, pair: 2, list: Infinity, open: Infinity })[shape];

export const hasRoom = (node: TreeNode) => node.children.length < capacityOf(shapeOf(node));

export const flatten = (node: TreeNode): TreeNode[] => [node, ...node.children.flatMap(flatten)];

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
  const children = root.children.map((child) => update(child, id, change));
  return children.every((child, i) => child === root.children[i]) ? root : { ...root, children };
}

export function remove(root: TreeNode, id: string): TreeNode | undefined {
  const parent = pathTo(root, id).at(-2);
  if (!parent) return root.id === id ? undefined : root;
  return update(root, parent.id, (node) => ({ ...node, children: node.children.filter((child) => child.id !== id) }));
}

/** Drops a weight or a score that the new parent has no use for. */
function suit(node: TreeNode, parent: TreeNode): TreeNode {
  const wanted = kindOf(parent.kind)?.childSetting?.key;
  const fields = node.fields.filter((field) => field.key === wanted || !isChildSetting(field));
  return { ...node, fields, aside: undefined };
}

const isChildSetting = (field: Field) => field.key === "weight" || field.key === "score";

const testKinds = ["condition", "check", "signal", "in_state", "leaf", "invert"];

/** Adds a last child. A guard or a finally gives it whichever of its two places fits. */
export function adopt(parent: TreeNode, node: TreeNode, asMain = false): TreeNode {
  const child = suit(node, parent);
  if (shapeOf(parent) !== "pair") return { ...parent, children: [...parent.children, child] };
  const [other] = parent.children;
  const isGuard = parent.kind === "guard";
  const aside = other ? !other.aside : !asMain && isGuard && testKinds.includes(child.kind);
  const placed = { ...child, aside };
  return { ...parent, children: aside === isGuard ? [placed, ...parent.children] : [...parent.children, placed] };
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
  if (spot.side === "inside" || !parent) return update(root, spot.id, (target) => adopt(target, node));
  const index = parent.children.findIndex((child) => child.id === spot.id) + (spot.side === "after" ? 1 : 0);
  return update(root, parent.id, (p) => ({ ...p, children: p.children.toSpliced(index, 0, suit(node, p)) }));
}

export function move(root: TreeNode, id: string, spot: Spot): TreeNode {
  const node = find(root, id);
  const rest = remove(root, id);
  return node && rest && find(rest, spot.id) ? insert(rest, spot, node) : root;
}

/** Puts next where old stands, with old's role, weight and score. */
function succeed(old: TreeNode, next: TreeNode): TreeNode {
  const fields = [...next.fields.filter((field) => !isChildSetting(field)), ...old.fields.filter(isChildSetting)];
  return { ...next, fields, aside: old.aside };
}

export const wrap = (root: TreeNode, id: string, wrapper: TreeNode) =>
  update(root, id, (node) => {
    const bare = { ...node, fields: node.fields.filter((field) => !isChildSetting(field)) };
    return succeed(node, adopt(wrapper, bare, true));
  });

export function onlyChild(node: TreeNode): TreeNode | undefined {
  const main = node.children.filter((child) => !child.aside);
  return main.length === 1 ? main[0] : undefined;
}

export const unwrap = (root: TreeNode, id: string) =>
  update(root, id, (node) => succeed(node, onlyChild(node) ?? node));

/** Copies a branch without its ties to the file, so that it can go into any. */
export function copyOf(node: TreeNode): TreeNode {
  const copyField = ({ key, text, fields }: Field): Field => ({ key, text, fields: fields?.map(copyField) });
  return {
    ...node,
    id: newId(),
    origin: undefined,
    fields: node.fields.map(copyField),
    children: node.children.map(copyOf),
  };
}
