import type { XYPosition } from "@xyflow/react";
import { hasRoom, pathTo, resolve, type Spot } from "../model/tree";
import type { TreeNode } from "../types";
import { cardHeight, type Layout, type Placed } from "./layout";

const reach = 30;

/** Returns the card at a point, or the nearest within reach. */
export function cardAt(cards: Placed[], point: XYPosition): Placed | undefined {
  const distance = (card: Placed) => Math.abs(point.y - card.y - cardHeight / 2);
  return cards
    .filter((c) => point.x > c.x - reach && point.x < c.x + c.width + reach && distance(c) < cardHeight / 2 + reach)
    .sort((a, b) => distance(a) - distance(b))[0];
}

/** Returns where a node that is let go at a point would land. A moved node cannot land in itself. */
export function spotAt(root: TreeNode, layout: Layout, point: XYPosition, moved?: string): Spot | undefined {
  const slot = layout.slots.find(
    ({ x, y, width }) => point.x > x && point.x < x + width && point.y > y && point.y < y + cardHeight,
  );
  const spot = slot?.spot ?? spotBeside(root, cardAt(layout.cards, point), point);
  return pathTo(root, spot?.id).some((node) => node.id === moved) ? undefined : spot;
}

function spotBeside(root: TreeNode, card: Placed | undefined, point: XYPosition): Spot | undefined {
  if (!card) return undefined;
  const offset = point.y - card.y - cardHeight / 2;
  const central = hasRoom(card.node) && (card.node === root || Math.abs(offset) < cardHeight / 3);
  return resolve(root, { id: card.node.id, side: central ? "inside" : offset < 0 ? "before" : "after" });
}
