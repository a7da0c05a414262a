import type { Mark } from "../graph/Card";
import { KindIcon } from "../graph/KindIcon";
import { describe } from "../model/describe";
import { flatten } from "../model/tree";
import type { TreeNode } from "../types";
import { Section } from "../ui/controls";
import { selectNode } from "./live";
import type { NodeLoad } from "./types";

const rowsShown = 10;
const whole = (n: number) => Math.round(n).toLocaleString("en");
const micros = (nanos: number) => `${(nanos / 1000).toFixed(nanos < 100_000 ? 1 : 0)} µs`;

export function marksOfCrowd(loads: NodeLoad[], agents: number): Map<string, Mark> {
  return new Map(
    loads.map((load, node) => [
      String(node),
      load.agents > 0 ? { badge: whole(load.agents), share: Math.min(1, load.agents / agents) } : {},
    ]),
  );
}

interface RankingProps {
  title: string;
  rows: { node: TreeNode; amount: number; text: string; detail?: string }[];
  selected?: string;
}

function Ranking({ title, rows, selected }: RankingProps) {
  const top = rows
    .filter((row) => row.amount > 0)
    .sort((a, b) => b.amount - a.amount)
    .slice(0, rowsShown);
  return (
    <Section title={title}>
      <div className="rows">
        {top.map(({ node, amount, text, detail }) => (
          <button
            type="button"
            className="row ranked"
            key={node.id}
            aria-current={node.id === selected}
            onClick={() => selectNode(node.id)}
          >
            <KindIcon kind={node.kind} />
            <span className="grow">{describe(node).title}</span>
            {detail && <span className="muted number">{detail}</span>}
            <span className="number">{text}</span>
            <span className="bar" style={{ scale: `${amount / (top[0]?.amount ?? 1)} 1` }} />
          </button>
        ))}
      </div>
      {top.length === 0 && <p className="help">Nothing yet.</p>}
    </Section>
  );
}

export function Profile({ root, loads, selected }: { root: TreeNode; loads: NodeLoad[]; selected?: string }) {
  const nodes = flatten(root).flatMap((node, i) => (loads[i] ? [{ node, ...loads[i] }] : []));
  const leaves = nodes.filter(({ node }) => node.children.length === 0);
  return (
    <>
      <Ranking
        title="Agents in each leaf"
        selected={selected}
        rows={leaves.map(({ node, agents }) => ({ node, amount: agents, text: whole(agents) }))}
      />
      <Ranking
        title="Visits and time in a frame"
        selected={selected}
        rows={nodes.map(({ node, nanos, visits }) => ({
          node,
          amount: nanos,
          text: micros(nanos),
          detail: `${whole(visits)}×`,
        }))}
      />
    </>
  );
}
