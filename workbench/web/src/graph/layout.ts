// The tree grows from left to right. A decorator sits on top of its child, so a
// chain of them forms one stack, which keeps large trees narrow.
import { hierarchy, tree } from "d3-hierarchy";
import { describe } from "../model/describe";
import { flatten, takesMany } from "../model/tree";
import type { TreeNode } from "../types";

const [narrowest, widest] = [184, 344];
export const cardHeight = 42;
const cardPitch = cardHeight + 3;
const columnGap = 44;
const asideIndent = 24;
const siblingGap = 17;
const cousinGap = 24;

export interface Placed {
  node: TreeNode;
  x: number;
  y: number;
  width: number;
  column: number;
  /** The word that stands before a test or a clean-up. */
  role?: string;
  /** How many nodes are folded away below it. */
  hidden: number;
}

export interface Layout {
  cards: Placed[];
  stacks: { id: string; x: number; y: number; width: number; height: number }[];
  links: { from: string; to: string; aside: boolean }[];
}

interface Stack {
  from?: string;
  cards: { node: TreeNode; role?: string; inset: boolean }[];
  branches: Stack[];
}

function stackOf(top: TreeNode, parent: TreeNode | undefined, collapsed: ReadonlySet<string>): Stack {
  const stack: Stack = { from: parent?.id, cards: [], branches: [] };
  const roleUnder = (p: TreeNode | undefined) => (p?.kind === "guard" ? "if" : "end");
  for (let node: TreeNode | undefined = top; node; ) {
    const current: TreeNode = node;
    stack.cards.push({ node: current, role: current.aside ? roleUnder(parent) : undefined, inset: false });
    node = undefined;
    for (const child of collapsed.has(current.id) ? [] : current.children) {
      if (child.aside && child.children.length === 0)
        stack.cards.push({ node: child, role: roleUnder(current), inset: true });
      else if (child.aside || takesMany(current)) stack.branches.push(stackOf(child, current, collapsed));
      else node = child;
    }
  }
  return stack;
}

const heightOf = (stack: Stack) => (stack.cards.length - 1) * cardPitch + cardHeight;

/** Estimates what a stack's text needs, in coarse steps so that typing seldom moves the tree. */
function widthOf(stack: Stack): number {
  const needs = stack.cards.map(({ node, inset }) => {
    const { title, detail } = describe(node);
    return Math.max(title.length * 7.3, detail.length * 5) + (inset ? asideIndent + 74 : 90);
  });
  return Math.min(widest, narrowest + Math.ceil((Math.max(narrowest, ...needs) - narrowest) / 20) * 20);
}

export function layOut(root: TreeNode | undefined, collapsed: ReadonlySet<string>): Layout {
  const layout: Layout = { cards: [], stacks: [], links: [] };
  if (!root) return layout;
  const placed = tree<Stack>()
    .nodeSize([1, 1])
    .separation((a, b) => (heightOf(a.data) + heightOf(b.data)) / 2 + (a.parent === b.parent ? siblingGap : cousinGap))(
    hierarchy(stackOf(root, undefined, collapsed), (stack) => stack.branches),
  );
  const widths: number[] = [];
  placed.each(({ data, depth }) => {
    widths[depth] = Math.max(widths[depth] ?? 0, widthOf(data));
  });
  placed.eachBefore(({ data: stack, x: middle, depth: column }) => {
    const left = widths.slice(0, column).reduce((sum, width) => sum + width + columnGap, 0);
    const width = widths[column] ?? narrowest;
    const height = heightOf(stack);
    const top = Math.round(middle - height / 2);
    for (const [row, { node, role, inset }] of stack.cards.entries()) {
      const indent = inset ? asideIndent : 0;
      const hidden = collapsed.has(node.id) ? flatten(node).length - 1 : 0;
      layout.cards.push({
        node,
        role,
        hidden,
        x: left + indent,
        y: top + row * cardPitch,
        width: width - indent,
        column,
      });
      if (row > 0) continue;
      if (stack.from !== undefined) layout.links.push({ from: stack.from, to: node.id, aside: node.aside === true });
      if (stack.cards.length > 1) layout.stacks.push({ id: `stack-${node.id}`, x: left, y: top, width, height });
    }
  });
  return layout;
}

export function boundsOf(cards: Placed[]) {
  const box = { left: Infinity, top: Infinity, right: -Infinity, bottom: -Infinity };
  for (const { x, y, width } of cards) {
    box.left = Math.min(box.left, x);
    box.top = Math.min(box.top, y);
    box.right = Math.max(box.right, x + width);
    box.bottom = Math.max(box.bottom, y + cardHeight);
  }
  return { x: box.left, y: box.top, width: box.right - box.left, height: box.bottom - box.top };
}
