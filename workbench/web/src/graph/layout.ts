// The tree grows from left to right. A decorator sits on top of its child, so a
// chain of them forms one stack, which keeps large trees narrow.
import { hierarchy, tree } from "d3-hierarchy";
import { describe } from "../model/describe";
import { asideOf, flatten, isDisabled, type Spot, slotsOf, takesMany } from "../model/tree";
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
  /** It is switched off, or a node above it is. */
  off: boolean;
}

/** A place that must be filled, and is not. */
export interface Slot {
  spot: Spot;
  noun: string;
  x: number;
  y: number;
  width: number;
}

export interface Link {
  child: string;
  from: { x: number; y: number };
  to: { x: number; y: number };
  aside: boolean;
}

export interface Layout {
  cards: Placed[];
  stacks: { id: string; x: number; y: number; width: number; height: number }[];
  slots: Slot[];
  links: Link[];
}

/** A node's card, or with `lacks` an empty slot in that node. */
interface Row {
  node: TreeNode;
  role?: string;
  inset: boolean;
  off: boolean;
  lacks?: { noun: string; aside: boolean };
}

interface Stack {
  from?: string;
  cards: Row[];
  branches: Stack[];
}

function stacksOf(root: TreeNode, collapsed: ReadonlySet<string>, withSlots: boolean): Stack {
  const rowOf = (node: TreeNode, parent: Row | undefined, inset = false): Row => ({
    node,
    inset,
    role: node.aside && parent ? asideOf(parent.node).mark : undefined,
    off: parent?.off || isDisabled(node),
  });
  const stackOf = (top: TreeNode, parent?: Row): Stack => {
    const stack: Stack = { from: parent?.node.id, cards: [], branches: [] };
    for (let next: Row | undefined = rowOf(top, parent); next; ) {
      const row: Row = next;
      const { node } = row;
      stack.cards.push(row);
      next = undefined;
      if (collapsed.has(node.id)) break;
      const lacking = withSlots ? slotsOf(node) : [];
      const slots = (aside: boolean) =>
        lacking.filter((s) => s.aside === aside).map((lacks) => ({ ...row, lacks, inset: aside }));
      stack.cards.push(...slots(true));
      for (const child of node.children) {
        if (child.aside && child.children.length === 0) stack.cards.push(rowOf(child, row, true));
        else if (child.aside || takesMany(node) || node.kind === "run") stack.branches.push(stackOf(child, row));
        else next = rowOf(child, row);
      }
      stack.cards.push(...slots(false));
    }
    return stack;
  };
  return stackOf(root);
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

export function layOut(root: TreeNode | undefined, collapsed: ReadonlySet<string>, withSlots: boolean): Layout {
  const layout: Layout = { cards: [], stacks: [], slots: [], links: [] };
  if (!root) return layout;
  const placed = tree<Stack>()
    .nodeSize([1, 1])
    .separation((a, b) => (heightOf(a.data) + heightOf(b.data)) / 2 + (a.parent === b.parent ? siblingGap : cousinGap))(
    hierarchy(stacksOf(root, collapsed, withSlots), (stack) => stack.branches),
  );
  const widths: number[] = [];
  placed.each(({ data, depth }) => {
    widths[depth] = Math.max(widths[depth] ?? 0, widthOf(data));
  });
  const cards = new Map<string | undefined, Placed>();
  placed.eachBefore(({ data: stack, x: middle, depth: column }) => {
    const left = widths.slice(0, column).reduce((sum, width) => sum + width + columnGap, 0);
    const width = widths[column] ?? narrowest;
    const height = heightOf(stack);
    const top = Math.round(middle - height / 2);
    for (const [row, { node, role, inset, off, lacks }] of stack.cards.entries()) {
      const indent = inset ? asideIndent : 0;
      const box = { x: left + indent, y: top + row * cardPitch, width: width - indent };
      if (lacks) {
        layout.slots.push({ ...box, noun: lacks.noun, spot: { id: node.id, side: "inside", aside: lacks.aside } });
        continue;
      }
      const card = { ...box, node, role, off, column, hidden: collapsed.has(node.id) ? flatten(node).length - 1 : 0 };
      layout.cards.push(card);
      cards.set(node.id, card);
      if (row > 0) continue;
      const parent = cards.get(stack.from);
      if (parent) {
        const from = { x: parent.x + parent.width, y: parent.y + cardHeight / 2 };
        layout.links.push({
          child: node.id,
          from,
          to: { x: left, y: top + cardHeight / 2 },
          aside: node.aside === true,
        });
      }
      if (stack.cards.length > 1) layout.stacks.push({ id: `stack-${node.id}`, x: left, y: top, width, height });
    }
  });
  return layout;
}

export function boundsOf(cards: Pick<Placed, "x" | "y" | "width">[]) {
  const box = { left: Infinity, top: Infinity, right: -Infinity, bottom: -Infinity };
  for (const { x, y, width } of cards) {
    box.left = Math.min(box.left, x);
    box.top = Math.min(box.top, y);
    box.right = Math.max(box.right, x + width);
    box.bottom = Math.max(box.bottom, y + cardHeight);
  }
  return { x: box.left, y: box.top, width: box.right - box.left, height: box.bottom - box.top };
}
