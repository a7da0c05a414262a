// A large tree from afar: a bar for each card, in a few paths.
import { useReactFlow, useViewport } from "@xyflow/react";
import { type MouseEvent, type PointerEvent, type RefObject, useMemo } from "react";
import { familyOf } from "../model/describe";
import type { Marks } from "./Card";
import { boundsOf, cardHeight, type Layout, type Placed } from "./layout";

interface Props {
  layout: Layout;
  marks: Marks;
}

function Bars({ layout, marks }: Props) {
  const paths = useMemo(() => {
    const byTone = new Map<string, string>();
    for (const { node, x, y, width } of layout.cards) {
      const state = marks.get(node.id)?.state;
      const tone = state ? `${state} marked` : familyOf(node.kind);
      byTone.set(tone, `${byTone.get(tone) ?? ""}M${x} ${y}h${width}v${cardHeight}h${-width}z`);
    }
    return [...byTone].sort(([a], [b]) => Number(a.endsWith("marked")) - Number(b.endsWith("marked")));
  }, [layout, marks]);
  return paths.map(([tone, d]) => <path key={tone} className={`bars ${tone}`} d={d} />);
}

const pointIn = (shape: SVGGraphicsElement, { clientX, clientY }: MouseEvent) =>
  new DOMPoint(clientX, clientY).matrixTransform(shape.getScreenCTM()?.inverse());

const narrowestOnScreen = 420;

/** Stands in for the cards when there are too many in sight. A tall tree is stretched, or it would be a hair. */
export function FromAfar({ layout, marks, onPick }: Props & { onPick: (id?: string) => void }) {
  const { zoom } = useViewport();
  const box = useMemo(() => boundsOf(layout.cards), [layout]);
  const stretch = Math.max(1, narrowestOnScreen / (box.width * zoom));
  const pick = (event: MouseEvent<SVGRectElement>) => {
    const { x, y } = pointIn(event.currentTarget, event);
    const distance = (card: Placed) => Math.hypot(x - card.x - card.width / 2, y - card.y);
    event.stopPropagation();
    onPick(layout.cards.toSorted((a, b) => distance(a) - distance(b))[0]?.node.id);
  };
  return (
    <g className="afar" transform={`translate(${(box.x + box.width / 2) * (1 - stretch)}) scale(${stretch} 1)`}>
      <Bars layout={layout} marks={marks} />
      {/* biome-ignore lint/a11y/noStaticElementInteractions: the arrow keys and Find do the same */}
      <rect {...box} onClick={pick} />
    </g>
  );
}

function Sight({ frame }: { frame: RefObject<HTMLElement | null> }) {
  const { x, y, zoom } = useViewport();
  const { clientWidth = 0, clientHeight = 0 } = frame.current ?? {};
  return <rect x={-x / zoom} y={-y / zoom} width={clientWidth / zoom} height={clientHeight / zoom} />;
}

/** Stands beside the tree, as a scroll bar does, so that it covers nothing. */
export function Minimap({ layout, marks, frame }: Props & { frame: RefObject<HTMLElement | null> }) {
  const flow = useReactFlow();
  const box = useMemo(() => boundsOf(layout.cards), [layout]);
  const steer = (event: PointerEvent<SVGSVGElement>) => {
    if (event.buttons !== 1) return;
    const map = event.currentTarget;
    map.setPointerCapture(event.pointerId);
    const { x, y } = pointIn(map, event);
    void flow.setCenter(x, y, { zoom: flow.getZoom() });
  };
  const whole = { viewBox: `${box.x} ${box.y} ${box.width} ${box.height}`, preserveAspectRatio: "none" };
  // Two pictures, so that moving the view does not paint the bars again.
  return (
    <div className="minimap">
      <svg role="presentation" {...whole}>
        <Bars layout={layout} marks={marks} />
      </svg>
      <svg role="img" aria-label="Map of the tree" {...whole} onPointerDown={steer} onPointerMove={steer}>
        <Sight frame={frame} />
      </svg>
    </div>
  );
}
