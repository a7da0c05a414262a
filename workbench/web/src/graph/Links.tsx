import type { Marks } from "./Card";
import type { Link } from "./layout";
import type { Band } from "./sight";

const radius = 12;

/** What lies beyond the band is cut off, so the many links of one parent come to few paths. */
function pathOf({ from, to }: Link, band: Band): string {
  const clamp = (y: number) => Math.min(Math.max(y, band.top), band.bottom);
  const [y1, y2] = [clamp(from.y), clamp(to.y)];
  const trunk = (from.x + to.x) / 2;
  const r = Math.min(radius, Math.abs(y2 - y1) / 2);
  const down = Math.sign(y2 - y1) * r;
  return `M${from.x} ${y1}H${trunk - r}q${r} 0 ${r} ${down}V${y2 - down}q0 ${down} ${r} ${down}H${to.x}`;
}

export function Links({ links, marks, band }: { links: Link[]; marks: Marks; band: Band }) {
  const paths = new Map<string, { d: string; className: string; width?: number; lit: boolean }>();
  for (const link of links) {
    if (Math.max(link.from.y, link.to.y) < band.top || Math.min(link.from.y, link.to.y) > band.bottom) continue;
    const { state, share } = marks.get(link.child) ?? {};
    const className = ["link", link.aside && "aside", state, share && "busy"].filter(Boolean).join(" ");
    const d = pathOf(link, band);
    paths.set(className + d, {
      d,
      className,
      width: share ? 1.5 + 9 * share : undefined,
      lit: state === "running" || Boolean(share),
    });
  }
  // Links share their trunk, so the one that matters goes on top.
  return [...paths]
    .sort(([, a], [, b]) => Number(a.lit) - Number(b.lit))
    .map(([key, { d, className, width }]) => (
      <path key={key} d={d} className={className} style={{ strokeWidth: width }} />
    ));
}
