import { useEffect, useRef, useState } from "react";
import type { Dot, Snapshot } from "../types";
import { Section } from "../ui/controls";
import { watch } from "./live";

const colours = ["#5b9df9", "#f5b63f", "#f0645a", "#3ecf8e", "#b48cf2", "#8b98a5", "#f28cc3", "#4fd1d9"];
const colourOf = (group: number) => colours[group % colours.length] ?? "";
const size = 600;
const zooms = [1, 4, 12];

interface Extent {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

/** The extent only grows, so that the picture holds still. */
function grow(extent: Extent, dots: Dot[]) {
  for (const { x, y } of dots) {
    extent.left = Math.min(extent.left, x);
    extent.right = Math.max(extent.right, x);
    extent.top = Math.min(extent.top, y);
    extent.bottom = Math.max(extent.bottom, y);
  }
}

function projection({ left, top, right, bottom }: Extent, zoom: number, focus: Dot | undefined) {
  const scale = (zoom * size * 0.96) / (Math.max(right - left, bottom - top) || 1);
  const centre = zoom > 1 && focus ? focus : { x: (left + right) / 2, y: (top + bottom) / 2 };
  return (dot: Dot) => ({ x: (dot.x - centre.x) * scale + size / 2, y: (dot.y - centre.y) * scale + size / 2 });
}

export function WorldMap({ map, watched }: { map: NonNullable<Snapshot["map"]>; watched?: number }) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const extent = useRef<Extent>({ left: Infinity, top: Infinity, right: -Infinity, bottom: -Infinity });
  const [zoom, setZoom] = useState(1);
  const focus = map.dots.find((dot) => dot.entity === watched);

  useEffect(() => {
    const pen = canvas.current?.getContext("2d");
    if (!pen) return;
    grow(extent.current, map.dots);
    const project = projection(extent.current, zoom, focus);
    const radius = Math.min(7, Math.max(1.2, 110 / Math.sqrt(map.dots.length)) * Math.sqrt(zoom));
    pen.clearRect(0, 0, size, size);
    for (const dot of map.dots) {
      const { x, y } = project(dot);
      pen.fillStyle = colourOf(dot.group);
      pen.beginPath();
      pen.arc(x, y, radius, 0, 2 * Math.PI);
      pen.fill();
    }
    if (!focus) return;
    const { x, y } = project(focus);
    pen.strokeStyle = "#fff";
    pen.lineWidth = 3;
    pen.beginPath();
    pen.arc(x, y, radius + 11, 0, 2 * Math.PI);
    pen.stroke();
  }, [map, zoom, focus]);

  const pick = (event: React.MouseEvent<HTMLCanvasElement>) => {
    const box = event.currentTarget.getBoundingClientRect();
    const project = projection(extent.current, zoom, focus);
    const distance = (dot: Dot) => {
      const { x, y } = project(dot);
      return Math.hypot(
        x - ((event.clientX - box.left) * size) / box.width,
        y - ((event.clientY - box.top) * size) / box.height,
      );
    };
    const [nearest] = map.dots.filter((dot) => dot.entity > 0).sort((a, b) => distance(a) - distance(b));
    if (nearest) watch(nearest.entity);
  };

  const zoomButtons = zooms.map((level) => (
    <button type="button" key={level} aria-pressed={level === zoom} onClick={() => setZoom(level)}>
      {level}×
    </button>
  ));
  return (
    <Section title="World" action={<span className="segments">{zoomButtons}</span>}>
      <canvas ref={canvas} className="world" width={size} height={size} aria-label="Map of the world" onClick={pick} />
      <div className="legend">
        {map.groups.map((name, group) => (
          <span key={name}>
            <i style={{ background: colourOf(group) }} />
            {name}
          </span>
        ))}
      </div>
    </Section>
  );
}
