import { hasRoom, pathTo, resolve, type Spot } from "../model/tree";
import type { TreeNode } from "../types";
import { cardHeight, type Placed } from "./layout";

const reach = 30;

/** Returns where a node that is let go at a point would land. A moved node cannot land in itself. */
export function spotAt(
  root: TreeNode,
  cards: Placed[],
  point: { x: number; y: number },
  moved?: string,
): Spot | undefined {
  const offset = (card: Placed) => point.y - card.y - cardHeight / 2;
  const [card] = cards
    .filter(
      (c) => point.x > c.x - reach && point.x < c.x + c.width + reach && Math.abs(offset(c)) < cardHeight / 2 + reach,
    )
    .sort((a, b) => Math.abs(offset(a)) - Math.abs(offset(b)));
  if (!card) return undefined;
  const central = hasRoom(card.node) && (card.node === root || Math.abs(offset(card)) < cardHeight / 3);
  const spot = resolve(root, { id: card.node.id, side: central ? "inside" : offset(card) < 0 ? "before" : "after" });
  return pathTo(root, spot?.id).some((node) => node.id === moved) ? undefined : spot;
}
