import { useEffect, useRef, useState } from "react";
import { Section } from "../ui/controls";
import { watch } from "./commands";
import type { Dot, Snapshot } from "./types";

const palette = ["#ff6b5e", "#f5b63f", "#8ef0bd", "#b48cf2", "#587a94", "#5b9df9", "#f28cc3", "#4fd1d9"];
/** Each group keeps the colour that it got when it first appeared. */
const seen: string[] = [];

function colourOf(group: string) {
  if (!seen.includes(group)) seen.push(group);
  return palette[seen.indexOf(group) % palette.length] ?? "";
}

const [width, height] = [720, 600];
const zooms = ["All", "Fill", "4×"] as const;
type Zoom = (typeof zooms)[number];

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

/** Follows the focus as far as the world's edges allow. */
function projection({ left, top, right, bottom }: Extent, zoom: Zoom, focus: Dot | undefined) {
  const fits = [width / (right - left || 1), height / (bottom - top || 1)];
  const scale = zoom === "All" ? Math.min(...fits) * 0.96 : Math.max(...fits) * (zoom === "Fill" ? 1 : 4);
  const axis = (low: number, high: number, pixels: number, wanted = (low + high) / 2) => {
    const half = Math.min(pixels / scale, high - low) / 2;
    const centre = Math.min(Math.max(wanted, low + half), high - half);
    return (value: number) => (value - centre) * scale + pixels / 2;
  };
  const [x, y] = [axis(left, right, width, focus?.x), axis(top, bottom, height, focus?.y)];
  return (dot: Dot) => ({ x: x(dot.x), y: y(dot.y) });
}

export function WorldMap({ map, watched }: { map: NonNullable<Snapshot["map"]>; watched?: number }) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const extent = useRef<Extent>({ left: Infinity, top: Infinity, right: -Infinity, bottom: -Infinity });
  const [zoom, setZoom] = useState<Zoom>(map.dots.length > 500 ? "Fill" : "All");
  for (const group of map.groups.toSorted()) colourOf(group);
  const focus = map.dots.find((dot) => dot.entity === watched);

  useEffect(() => {
    const pen = canvas.current?.getContext("2d");
    if (!pen) return;
    grow(extent.current, map.dots);
    const project = projection(extent.current, zoom, focus);
    const radius = Math.min(7, Math.max(1.2, 150 / Math.sqrt(map.dots.length)) * { All: 1, Fill: 1.4, "4×": 3 }[zoom]);
    const colours = map.groups.map(colourOf);
    pen.clearRect(0, 0, width, height);
    for (const dot of map.dots) {
      const { x, y } = project(dot);
      if (x < -radius || y < -radius || x > width + radius || y > height + radius) continue;
      pen.fillStyle = colours[dot.group] ?? "";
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
        x - ((event.clientX - box.left) * width) / box.width,
        y - ((event.clientY - box.top) * height) / box.height,
      );
    };
    const [nearest] = map.dots.filter((dot) => dot.entity > 0).sort((a, b) => distance(a) - distance(b));
    if (nearest) watch(nearest.entity);
  };

  const zoomButtons = zooms.map((level) => (
    <button type="button" key={level} aria-pressed={level === zoom} onClick={() => setZoom(level)}>
      {level}
    </button>
  ));
  return (
    <Section title="World" action={<span className="segments">{zoomButtons}</span>}>
      <canvas
        ref={canvas}
        className="world"
        width={width}
        height={height}
        aria-label="Map of the world"
        onClick={pick}
      />
      <div className="legend">
        {seen.map((name) => (
          <span key={name}>
            <i style={{ background: colourOf(name) }} />
            {name}
          </span>
        ))}
      </div>
    </Section>
  );
}
