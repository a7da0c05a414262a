// The server keeps nothing of the Step view: it runs all the ticks anew, so the past can be branched from.
import { useEffect, useState } from "react";
import { create } from "zustand";
import { call, messageOf } from "../api";
import { type OpenFile, requestOf } from "../editor/files";
import type { Stepped, Tick } from "./types";

interface Stepping {
  ticks: Tick[];
  /** What the user has chosen for the tick to come. */
  next: Tick;
  /** The tree's variables, as the ticks name them. */
  variables: string[];
}

const fresh: Stepping = { ticks: [], next: { dt: "100ms", results: {}, variables: {} }, variables: [] };

/** By tree. It outlasts a visit to the editor, and is replayed on what was edited. */
const useSteppings = create<{ byTree: ReadonlyMap<string, Stepping> }>(() => ({ byTree: new Map() }));

function change(tree: string, part: (old: Stepping) => Partial<Stepping>) {
  useSteppings.setState(({ byTree }) => {
    const old = byTree.get(tree) ?? fresh;
    return { byTree: new Map(byTree).set(tree, { ...old, ...part(old) }) };
  });
}

/** Takes one variable that has gone and one that has come for the same one, renamed. */
function following({ ticks, variables: before }: Stepping, variables: string[]): Partial<Stepping> {
  const [gone, ...moreGone] = before.filter((name) => !variables.includes(name));
  const [come, ...moreCome] = variables.filter((name) => !before.includes(name));
  if (!gone || !come || moreGone.length + moreCome.length > 0) return { variables };
  const rename = ({ [gone]: value, ...rest }: Tick["variables"]) => (value ? { ...rest, [come]: value } : rest);
  return { variables, ticks: ticks.map((tick) => ({ ...tick, variables: rename(tick.variables) })) };
}

export function useStepping(file: OpenFile, tree: string) {
  const { ticks, next } = useSteppings(({ byTree }) => byTree.get(tree) ?? fresh);
  const [answer, setAnswer] = useState<{ run?: Stepped; error?: string }>({});
  useEffect(() => {
    let current = true;
    call<Stepped>("step", { ...requestOf(file), tree, ticks }).then(
      (run) => {
        if (!current) return;
        setAnswer({ run, error: run.fault });
        change(tree, (old) => following(old, run.variables));
        // The user gets a refused tick back, with its signals and values, to mend it.
        const refused = run.fault ? ticks[run.frames.length] : undefined;
        if (refused) change(tree, () => ({ next: refused }));
      },
      (error: unknown) => current && setAnswer(({ run }) => ({ run, error: messageOf(error) })),
    );
    return () => {
      current = false;
    };
  }, [file, tree, ticks]);
  return {
    ticks,
    next,
    setTicks: (ticks: Tick[]) => change(tree, () => ({ ticks })),
    setNext: (next: Tick) => change(tree, () => ({ next })),
    ...answer,
  };
}
