// Only the cards near the view are drawn, so a large tree costs little more than a small one.
import type { Viewport } from "@xyflow/react";
import { useState } from "react";
import type { Layout } from "./layout";

/** A range of heights in the tree's coordinates. */
export interface Band {
  top: number;
  bottom: number;
}

const everything: Band = { top: -Infinity, bottom: Infinity };
const mostCards = 300;
/** The band moves in steps, so that most of a scroll draws nothing anew. */
const step = 400;

export const within = (band: Band, { y }: { y: number }) => y >= band.top && y <= band.bottom;

export function useSight(layout: Layout) {
  const [top, setTop] = useState(-step);
  const [bottom, setBottom] = useState(step);
  const look = ({ y, zoom }: Viewport) => {
    setTop((Math.floor(-y / zoom / step) - 1) * step);
    setBottom((Math.ceil((innerHeight - y) / zoom / step) + 1) * step);
  };
  const band = layout.cards.length > mostCards ? { top, bottom } : everything;
  const far = layout.cards.filter((card) => within(band, card)).length > mostCards;
  return { ...band, far, look };
}
