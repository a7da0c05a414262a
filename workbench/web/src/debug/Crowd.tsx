import { StepForward } from "lucide-react";
import type { ReactNode } from "react";
import type { Mark } from "../graph/Card";
import { KindIcon } from "../graph/KindIcon";
import { describe } from "../model/describe";
import { textOf } from "../model/fields";
import { pathTo } from "../model/tree";
import type { TreeNode } from "../types";
import { Button, Section } from "../ui/controls";
import { control, setOnAll } from "./commands";
import { Entry } from "./Entry";
import type { Scene } from "./scene";
import { select } from "./store";
import type { Census, NodeLoad } from "./types";

const rowsShown = 10;
const standingNames: Record<string, string> = { success: "just succeeded", failure: "just failed" };
const whole = (n: number) => Math.round(n).toLocaleString("en");
const micros = (nanos: number) => `${(nanos / 1000).toFixed(nanos < 100_000 ? 1 : 0)} µs`;

export function marksOfCrowd(loads: NodeLoad[], agents: number): Map<string, Mark> {
  const marks = new Map<string, Mark>();
  loads.forEach((load, node) => {
    const share = Math.min(1, load.agents / agents);
    // A node that ends within its tick holds nobody between frames, however busy it is.
    const passing = load.visits >= 0.5 ? { badge: `${whole(load.visits)}×` } : {};
    marks.set(String(node), load.agents > 0 ? { badge: whole(load.agents), share } : passing);
  });
  return marks;
}

/** Tells a node from its namesakes: by its settings, and by the nearest label or subtree above it, or else its parent. */
function whereabouts(root: TreeNode, node: TreeNode): string {
  const above = pathTo(root, node.id).slice(0, -1);
  const place = above.findLast(({ fields }) => textOf(fields, "name")) ?? above.at(-1);
  const { detail } = describe(node);
  return [`node ${node.id}${place ? ` in ${describe(place).title}` : ""}`, detail !== node.kind && detail]
    .filter(Boolean)
    .join(" · ");
}

interface RankingProps {
  title: string;
  root: TreeNode;
  /** Stands in the place of no rows. */
  empty?: ReactNode;
  rows: { node: TreeNode; amount: number; text: string; detail?: string }[];
  selected?: string;
  onSelect: (id: string) => void;
}

function Ranking({ title, root, empty, rows, selected, onSelect }: RankingProps) {
  const sorted = rows.filter((row) => row.amount > 0).sort((a, b) => b.amount - a.amount);
  const top = sorted.slice(0, rowsShown);
  return (
    <Section title={title}>
      <div className="rows">
        {top.map(({ node, amount, text, detail }) => (
          <button
            type="button"
            className="row ranked"
            key={node.id}
            aria-current={node.id === selected}
            onClick={() => onSelect(node.id)}
          >
            <KindIcon kind={node.kind} />
            <span className="wrap">
              {describe(node).title}
              <span className="reason">{whereabouts(root, node)}</span>
            </span>
            {detail && <span className="muted number">{detail}</span>}
            <span className="number">{text}</span>
            <span className="bar" style={{ scale: `${amount / (top[0]?.amount ?? 1)} 1` }} />
          </button>
        ))}
      </div>
      {top.length === 0 && (empty || <p className="help">Nothing yet.</p>)}
      {sorted.length > top.length && <p className="help">And {sorted.length - top.length} more.</p>}
    </Section>
  );
}

interface Props {
  scene: Scene;
  census: Census;
  /** Only a running game has variables to set, and a profile. */
  live: boolean;
  paused?: boolean;
  selected?: string;
}

export function Crowd({ scene, census: { loads, standings }, live, paused, selected }: Props) {
  const { variables = [] } = scene.tree;
  const nodes = [...scene.parts.values()].flatMap(({ node, index }) =>
    loads[index] ? [{ node, ...loads[index] }] : [],
  );
  const leaves = nodes.filter(({ node }) => node.children.length === 0);
  const selection = { root: scene.root, selected, onSelect: (id: string) => select(scene, id) };
  return (
    <>
      <Section title="All agents">
        <dl className="facts">
          {standings.map(({ name, agents }) => (
            <div key={name}>
              <dt>{standingNames[name] ?? name}</dt>
              <dd>{whole(agents)}</dd>
            </div>
          ))}
        </dl>
        {standings.length === 0 && <p className="help">None just now.</p>}
      </Section>
      <Ranking
        title="Agents in each leaf"
        {...selection}
        rows={leaves.map(({ node, agents }) => ({ node, amount: agents, text: whole(agents) }))}
      />
      {live && (
        <Ranking
          title="Visits and time in a frame"
          empty={
            paused &&
            loads.length > 0 && (
              <Button icon={StepForward} label="Measure the next frame" onClick={() => control("step")} />
            )
          }
          {...selection}
          rows={nodes.map(({ node, nanos, visits }) => ({
            node,
            amount: nanos,
            text: micros(nanos),
            detail: `${whole(visits)}×`,
          }))}
        />
      )}
      {live && variables.length > 0 && (
        <Section title="Set on all agents">
          <dl className="facts">
            {variables.map(({ name }) => (
              <div key={`${scene.tree.name} ${name}`}>
                <dt title={name}>{name}</dt>
                <dd>
                  <Entry
                    label={`$${name}`}
                    value=""
                    placeholder="keep"
                    onEnter={(text) => setOnAll(name, text, scene.tree.name)}
                  />
                </dd>
              </div>
            ))}
          </dl>
        </Section>
      )}
    </>
  );
}
