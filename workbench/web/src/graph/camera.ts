import { type Rect, useReactFlow } from "@xyflow/react";
import { type RefObject, useEffect, useEffectEvent, useRef } from "react";
import { cardHeight } from "./layout";

const margin = 28;
const toolbarHeight = 44;
const cardsToGlide = 300;
/** Below this the cards are hard to read, so a large tree opens in part. */
const readableZoom = 0.85;
/** Enough to show the tallest tree that bakes. */
const minZoom = 0.0001;

/** What a camera looks at. */
export interface Subject {
  bounds: Rect;
  /** The first is in the middle if not all fit. */
  cards: { id: string; x: number; y: number; width: number }[];
  /** The least zoom at which it opens. */
  leastZoom?: number;
}

/**
 * Frames the subject at each new `opening`, and keeps the selected card in sight.
 * `pointAt` says that the user clicked a node, and so needs no closer look at it.
 */
export function useCamera(
  frame: RefObject<HTMLElement | null>,
  subject: Subject,
  opening: number,
  selected: string | undefined,
) {
  const flow = useReactFlow();

  const fit = (least: number, duration: number) => {
    const [root] = subject.cards;
    if (!frame.current || !root) return;
    const width = frame.current.clientWidth - 2 * margin;
    const height = frame.current.clientHeight - 2 * margin - toolbarHeight;
    const box = subject.bounds;
    const whole = Math.min(1, width / box.width, height / box.height);
    const zoom = Math.max(least, whole);
    const middle = box.height * zoom > height + 1 ? root.y + cardHeight / 2 : box.y + box.height / 2;
    const x = margin + Math.max(0, (width - box.width * zoom) / 2) - box.x * zoom;
    void flow.setViewport({ x, y: margin + toolbarHeight + height / 2 - middle * zoom, zoom }, { duration });
  };

  const pointed = useRef<string>(undefined);
  const reveal = useEffectEvent((id: string | undefined) => {
    const card = subject.cards.find((c) => c.id === id);
    if (!frame.current || !card) return;
    const { x, y, zoom } = flow.getViewport();
    if (zoom < readableZoom - 0.2 && id !== pointed.current) {
      pointed.current = id;
      void flow.setCenter(card.x + card.width / 2, card.y + cardHeight / 2, { zoom: readableZoom });
      return;
    }
    pointed.current = id;
    const shift = (from: number, size: number, low: number, high: number) =>
      Math.max(0, low - from) - Math.max(0, from + size - high);
    const dx = shift(card.x * zoom + x, card.width * zoom, margin, frame.current.clientWidth - margin);
    const nudge = shift(
      card.y * zoom + y,
      cardHeight * zoom,
      margin + toolbarHeight,
      frame.current.clientHeight - margin,
    );
    // After a long way, the node's surroundings matter more than a small movement.
    const far = Math.abs(nudge) > 3 * cardHeight;
    const dy = far ? frame.current.clientHeight / 2 - (card.y * zoom + y) : nudge;
    const duration = Math.abs(dy) > frame.current.clientHeight ? 0 : 180;
    if (dx !== 0 || dy !== 0)
      void flow.setViewport({ x: x + dx, y: y + dy, zoom }, { duration, interpolate: "linear" });
  });

  const open = useEffectEvent(() => fit(subject.leastZoom ?? readableZoom, 0));
  const ready = flow.viewportInitialized && subject.cards.length > 0;
  useEffect(() => {
    if (ready && opening >= 0) open();
  }, [ready, opening]);

  const place = subject.cards.find((card) => card.id === selected);
  const [x, y] = [place?.x, place?.y];
  useEffect(() => {
    if (ready && x !== undefined && y !== undefined) reveal(selected);
  }, [ready, selected, x, y]);

  // A banner takes its room from the view.
  const resized = useEffectEvent(() => reveal(selected));
  useEffect(() => {
    if (!ready || !frame.current) return;
    const observer = new ResizeObserver(() => resized());
    observer.observe(frame.current);
    return () => observer.disconnect();
  }, [ready, frame]);

  return {
    showAll: () => fit(minZoom, subject.cards.length > cardsToGlide ? 0 : 250),
    pointAt(id: string) {
      pointed.current = id;
    },
  };
}

/** How every diagram pans and zooms. The keys and the selection are the page's own. */
export const steering = {
  minZoom,
  maxZoom: 1.6,
  panOnScroll: true,
  panOnScrollSpeed: 1,
  zoomOnDoubleClick: false,
  deleteKeyCode: null,
  selectionKeyCode: null,
  panActivationKeyCode: null,
  attributionPosition: "bottom-right",
} as const;
