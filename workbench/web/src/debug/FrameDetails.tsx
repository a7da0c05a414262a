import { describe } from "../model/describe";
import { flatten } from "../model/tree";
import type { TreeNode } from "../types";
import { Section } from "../ui/controls";
import { StateIcon } from "../ui/StateIcon";
import type { Frame } from "./types";

interface Props {
  frame: Frame;
  root: TreeNode;
  selected?: string;
  onSelect: (id: string) => void;
}

/** Lists an agent's state after a frame, and the results that led to it. */
export function FrameDetails({ frame, root, selected, onSelect }: Props) {
  const nodes = flatten(root);
  const groups = [...new Set(frame.facts.map((fact) => fact.group))];
  const events = frame.visits
    .map((visit, order) => ({ ...visit, order, about: nodes[visit.node] }))
    .filter(({ about, reason }) => reason || about?.children.length === 0);
  return (
    <>
      {groups.map((group) => (
        <Section key={group} title={group}>
          <dl className="facts">
            {frame.facts
              .filter((fact) => fact.group === group)
              .map(({ name, value }) => (
                <div key={`${name} ${value}`}>
                  <dt title={name}>{name}</dt>
                  <dd>{value}</dd>
                </div>
              ))}
          </dl>
        </Section>
      ))}
      <Section title="In this frame">
        <div className="rows">
          {events.map(
            ({ about, order, status, reason }) =>
              about && (
                <button
                  type="button"
                  className="row event"
                  key={order}
                  aria-current={about.id === selected}
                  onClick={() => onSelect(about.id)}
                >
                  <StateIcon state={status} />
                  <span className="grow">
                    {describe(about).title}
                    {reason && <span className="reason">{reason}</span>}
                  </span>
                </button>
              ),
          )}
        </div>
        {events.length === 0 && <p className="help">The agent was not ticked.</p>}
      </Section>
    </>
  );
}
