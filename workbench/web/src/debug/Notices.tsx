import { Check, X } from "lucide-react";
import type { ReactNode } from "react";
import { create } from "zustand";
import { useConnection } from "../api";
import { complain } from "../app";
import { Button, IconButton } from "../ui/controls";
import { titleOf } from "./Breakpoints";
import { setOnAll, turnTo } from "./commands";
import { type History, liveKey, useDebug } from "./store";
import type { Hit, Snapshot } from "./types";

function Notice({ state = "warning", children }: { state?: string; children?: ReactNode }) {
  return (
    children && (
      <div className="banner" data-state={state} role="status">
        {children}
      </div>
    )
  );
}

function aboutHistory(history: History | undefined, snapshot: Snapshot | undefined) {
  if (!history) return undefined;
  if (snapshot && history.run !== snapshot.run) return "The game has restarted. These frames are from an earlier run.";
  if (history.gone) return "This agent is gone. These are its last frames.";
  if (snapshot && history.key !== liveKey(snapshot)) return "This agent is no longer watched.";
}

const useDismissed = create<Record<string, boolean>>(() => ({}));

function NewDefault({ change }: { change: Snapshot["defaults"][number] }) {
  const { tree, variable, value } = change;
  const key = JSON.stringify(change);
  if (useDismissed((dismissed) => dismissed[key])) return null;
  return (
    <Notice state="note">
      <span className="wrap">
        ${variable} of {tree} now starts as {value}. Living agents keep a value that was set, or that the tree writes.
      </span>
      <Button icon={Check} label="Set on all" onClick={() => setOnAll(variable, value, tree).catch(complain)} />
      <IconButton icon={X} label="Leave them" onClick={() => useDismissed.setState({ [key]: true })} />
    </Notice>
  );
}

/** Says whatever makes the picture differ from a game that simply runs. */
export function Notices({ history }: { history?: History }) {
  const { snapshot, graphs, histories, error, stalled, lapsed } = useDebug();
  const online = useConnection((connection) => connection.online);
  const caught = histories.find(({ key }) => key === liveKey(snapshot));
  const itsTree = graphs[caught?.frames.at(-1)?.version ?? ""]?.name;
  const { stoppedAt, hits = [] } = snapshot ?? {};
  const others = hits.filter(({ hit }) => hit !== stoppedAt?.hit);
  const spell = (hit: Hit, tree = hit.tree) =>
    `${tree} #${hit.entity} reached ${titleOf(hit, graphs)}${hit.tree === tree ? "" : ` in ${hit.tree}`}`;
  return (
    <>
      <Notice state="error">
        {online &&
          (stalled || error) &&
          `Waiting: ${error ?? "the game does not answer"}. A debugger may have stopped it.`}
      </Notice>
      <Notice>
        {lapsed && "The game heard nothing from this page for a while, and ended its pause and its watch."}
      </Notice>
      <Notice>
        {hits.length > 0 && (
          <span className="wrap chips">
            Paused: {stoppedAt && `${spell(stoppedAt, itsTree)}.`}{" "}
            {stoppedAt && others.length > 0 && "In the same frame:"}
            {others.map((hit) => (
              <button type="button" className="chip" key={hit.hit} onClick={() => turnTo(hit)}>
                {spell(hit)}
              </button>
            ))}
          </span>
        )}
      </Notice>
      <Notice>{aboutHistory(history, snapshot)}</Notice>
      {snapshot?.defaults.map((change) => (
        <NewDefault key={`${change.tree} ${change.variable}`} change={change} />
      ))}
    </>
  );
}
