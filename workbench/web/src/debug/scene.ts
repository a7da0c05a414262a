// What is drawn for a frame: the agent's tree, with each called tree under its `run` node.
import type { Mark } from "../graph/Card";
import type { TreeNode } from "../types";
import type { BakedTree, Frame, Place } from "./types";

export type Graphs = Readonly<Record<string, BakedTree>>;

/** A drawn node, and the node of a baked tree that it stands for. */
export interface Part {
  node: TreeNode;
  tree: BakedTree;
  index: number;
}

export interface Scene {
  tree: BakedTree;
  root: TreeNode;
  /** By the ID of the drawn node. */
  parts: ReadonlyMap<string, Part>;
  idOf: (place: Place) => string;
}

/** A called tree's root bears the tree's name, as a subtree's does, unless it has a label. */
function namedRootOf({ name, root }: BakedTree): TreeNode {
  if (root.fields.some(({ key }) => key === "name")) return root;
  return { ...root, fields: [{ key: "name", text: name }, ...root.fields] };
}

function build(tree: BakedTree, calls: NonNullable<Frame["calls"]>, graphs: Graphs): Scene {
  const prefixes = [""];
  const idOf = ({ call = 0, node }: Place) => `${prefixes[call]}${node}`;
  // In one frame, a node may halt its call and make another.
  const called = new Map<string, BakedTree[]>();
  for (const call of calls) {
    const callee = graphs[call.version];
    if (callee) called.set(idOf(call), [...(called.get(idOf(call)) ?? []), callee]);
    prefixes.push(`${idOf(call)}/${call.version}/`);
  }
  const parts = new Map<string, Part>();
  const draw = (tree: BakedTree, from: TreeNode, prefix: string): TreeNode => {
    const id = prefix + from.id;
    const node: TreeNode = { ...from, id };
    parts.set(id, { node, tree, index: Number(from.id) });
    node.children =
      called.get(id)?.map((callee) => draw(callee, namedRootOf(callee), `${id}/${callee.version}/`)) ??
      from.children.map((child) => draw(tree, child, prefix));
    return node;
  };
  return { tree, root: draw(tree, tree.root, ""), parts, idOf };
}

const scenes = new WeakMap<BakedTree, Map<string, Scene>>();

/** Frames with the same trees get the same object, so that it is laid out once. */
export function sceneOf(frame: Pick<Frame, "version" | "calls">, graphs: Graphs): Scene | undefined {
  const tree = graphs[frame.version];
  if (!tree) return undefined;
  const known = scenes.get(tree) ?? new Map<string, Scene>();
  const key = JSON.stringify(frame.calls ?? []);
  const scene = known.get(key) ?? build(tree, frame.calls ?? [], graphs);
  scenes.set(tree, known.set(key, scene));
  return scene;
}

/** Marks each node with the last thing that happened to it in a frame. */
export function marksOfFrame(scene: Scene, frame: Frame | undefined): Map<string, Mark> {
  const marks = new Map<string, Mark>();
  const mark = (place: Place, more: Mark) => marks.set(scene.idOf(place), { ...marks.get(scene.idOf(place)), ...more });
  for (const visit of frame?.visits ?? []) mark(visit, { state: visit.status, note: visit.reason });
  for (const score of frame?.scores ?? []) mark(score, { badge: score.score });
  for (const fault of frame?.faults ?? []) if (fault.node >= 0) mark(fault, { state: "error", note: fault.text });
  return marks;
}

/**
 * Returns the node that says best what the agent did: the one that runs, or else the one whose result decided.
 * A timer that has halted its child is such a node.
 */
export function gistOf(scene: Scene, frame: Frame | undefined) {
  const last = new Map(frame?.visits.map((visit, order) => [scene.idOf(visit), { status: visit.status, order }]));
  const rank = (node: TreeNode) => {
    const { status = "halted", order = 0 } = last.get(node.id) ?? {};
    return status === "halted" ? -1 : status === "running" ? order + (frame?.visits.length ?? 0) : order;
  };
  let node = scene.root;
  for (;;) {
    const [child] = node.children.filter((other) => rank(other) >= 0).sort((a, b) => rank(b) - rank(a));
    if (!child) break;
    node = child;
  }
  const status = last.get(node.id)?.status;
  return status && { node, status };
}
