import { RefreshCw } from "lucide-react";
import { describe } from "../model/describe";
import { Section } from "../ui/controls";
import { StateIcon } from "../ui/StateIcon";
import { setOnAll, setVariable } from "./commands";
import { Entry } from "./Entry";
import type { Scene } from "./scene";
import type { Fact, Frame, Place } from "./types";

interface Props {
  frame: Frame;
  scene: Scene;
  /** The live agent whose latest frame it is, and whose variables can be typed over. */
  entity?: number;
  selected?: string;
  onSelect: (id: string) => void;
}

/** Two timers or two signals may have one name, so a row's key also counts its namesakes. */
function keyed(facts: Fact[]) {
  const counts = new Map<string, number>();
  return facts.map((fact) => {
    counts.set(fact.name, (counts.get(fact.name) ?? 0) + 1);
    return { ...fact, key: `${counts.get(fact.name)} ${fact.name}` };
  });
}

function Variable({ name, value, tree, entity }: Pick<Fact, "name" | "value"> & { tree: string; entity: number }) {
  const variable = name.replace(/ \(shared\)$/, "");
  const onAll = { label: "Set on all", use: (text: string) => setOnAll(variable, text, tree) };
  return (
    <Entry
      label={`$${variable}`}
      value={value}
      onEnter={(text) => setVariable(variable, text, entity)}
      other={variable === name ? onAll : undefined}
    />
  );
}

/** Lists leaves, faults and whatever has a reason. The parents that are halted along with a node add nothing. */
function eventsOf({ visits, faults = [] }: Frame, scene: Scene) {
  const about = (place: Place) => scene.parts.get(scene.idOf(place))?.node;
  const told = visits.flatMap((visit, order) => {
    const { status, reason, idle } = visit;
    const node = about(visit);
    const echo = status === "halted" && visits[order - 1]?.status === status && visits[order - 1]?.reason === reason;
    const shown = !idle && (node?.children.length === 0 || (reason && !echo));
    return shown ? [{ about: node, order, state: status, reason }] : [];
  });
  const faulted = faults.map((fault, i) => ({
    about: about(fault),
    order: fault.after - 1 + (i + 1) / (faults.length + 1),
    state: "error" as const,
    reason: fault.text,
  }));
  return [...told, ...faulted].sort((a, b) => a.order - b.order);
}

function Events({ frame, scene, selected, onSelect }: Props) {
  const events = eventsOf(frame, scene);
  return (
    <Section title="In this frame">
      <div className="rows">
        {frame.changes?.map(({ text, halted = [] }) => (
          <div className="row event" key={text}>
            {halted.length > 0 ? <StateIcon state="halted" /> : <RefreshCw />}
            <span className="wrap">
              {halted.join(", ")}
              <span className="reason">{text}</span>
            </span>
          </div>
        ))}
        {events.map(({ about, order, state, reason }) => (
          <button
            type="button"
            className="row event"
            key={order}
            aria-current={!!about && about.id === selected}
            onClick={() => about && onSelect(about.id)}
          >
            <StateIcon state={state} />
            <span className="wrap">
              {about ? describe(about).title : "Outside the tree"}
              {reason && <span className="reason">{reason}</span>}
            </span>
          </button>
        ))}
      </div>
      {events.length === 0 && !frame.changes && <p className="help">No tick of this frame is recorded.</p>}
    </Section>
  );
}

/** Lists an agent's state after a frame, and the results that led to it. */
export function FrameDetails(props: Props) {
  const { frame, scene, entity } = props;
  return (
    <>
      {[...new Set(frame.facts.map((fact) => fact.group))].map((group) => (
        <Section key={group} title={group}>
          <dl className="facts">
            {keyed(frame.facts.filter((fact) => fact.group === group)).map(({ key, name, value }) => (
              <div key={key}>
                <dt title={name}>{name}</dt>
                <dd>
                  {entity !== undefined && group === "Variables" ? (
                    <Variable name={name} value={value} tree={scene.tree.name} entity={entity} />
                  ) : (
                    value
                  )}
                </dd>
              </div>
            ))}
          </dl>
        </Section>
      ))}
      <Events {...props} />
    </>
  );
}
