import { Check, X } from "lucide-react";
import type { ReactNode } from "react";
import { create } from "zustand";
import { useConnection } from "../api";
import { complain } from "../app";
import { Button, IconButton } from "../ui/controls";
import { titleOf } from "./Breakpoints";
import { setVariable } from "./commands";
import { type History, liveKey, useDebug } from "./store";
import type { Snapshot } from "./types";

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
        ${variable} of {tree} now starts as {value}. Living agents keep the value that they had.
      </span>
      <Button icon={Check} label="Set on all" onClick={() => setVariable(variable, value, tree).catch(complain)} />
      <IconButton icon={X} label="Leave them" onClick={() => useDismissed.setState({ [key]: true })} />
    </Notice>
  );
}

/** Says whatever makes the picture differ from a game that simply runs. */
export function Notices({ history }: { history?: History }) {
  const { snapshot, graphs, histories, error, stalled, lapsed } = useDebug();
  const online = useConnection((connection) => connection.online);
  const hit = snapshot?.stoppedAt;
  const caught = histories.find(({ key }) => key === liveKey(snapshot));
  const itsTree = graphs[caught?.frames.at(-1)?.version ?? ""]?.name ?? hit?.tree;
  const callee = hit?.tree === itsTree ? "" : ` in ${hit?.tree}`;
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
      <Notice>{hit && `Paused: ${itsTree} #${hit.entity} reached ${titleOf(hit, graphs)}${callee}.`}</Notice>
      <Notice>{aboutHistory(history, snapshot)}</Notice>
      {snapshot?.defaults.map((change) => (
        <NewDefault key={`${change.tree} ${change.variable}`} change={change} />
      ))}
    </>
  );
}
