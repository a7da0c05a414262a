// A large tree from afar: a bar for each card, in a few paths.
import { useReactFlow, useViewport } from "@xyflow/react";
import { type PointerEvent, type RefObject, useMemo } from "react";
import { familyOf } from "../model/describe";
import type { Marks } from "./Card";
import { boundsOf, cardHeight, type Layout } from "./layout";

interface Props {
  layout: Layout;
  marks: Marks;
}

export function Bars({ layout, marks }: Props) {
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
    const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(map.getScreenCTM()?.inverse());
    void flow.setCenter(x, y, { zoom: flow.getZoom() });
  };
  return (
    <div className="minimap">
      <svg
        role="img"
        aria-label="Map of the tree"
        viewBox={`${box.x} ${box.y} ${box.width} ${box.height}`}
        preserveAspectRatio="none"
        onPointerDown={steer}
        onPointerMove={steer}
      >
        <Bars layout={layout} marks={marks} />
        <Sight frame={frame} />
      </svg>
    </div>
  );
}
