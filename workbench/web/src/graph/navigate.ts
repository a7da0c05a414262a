import { pathTo } from "../model/tree";
import type { TreeNode } from "../types";
import type { Layout } from "./layout";

export type Direction = "up" | "down" | "left" | "right";

/** Returns the ID of the node that an arrow key leads to. Up and down stay in a column. */
export function neighbour(root: TreeNode | undefined, layout: Layout, id: string | undefined, direction: Direction) {
  const path = pathTo(root, id);
  const here = layout.cards.find((card) => card.node.id === id);
  if (!here) return root?.id;
  if (direction === "left") return path.at(-2)?.id ?? id;
  if (direction === "right") return here.node.children[0]?.id ?? id;
  const sign = direction === "down" ? 1 : -1;
  const [next] = layout.cards
    .filter((card) => card.column === here.column && (card.y - here.y) * sign > 0)
    .sort((a, b) => (a.y - b.y) * sign);
  return next?.node.id ?? id;
}
