import type { Doc, Field } from "../types";
import { fieldOf, freeName, itemsOf, mapSame, put, putOptional, textOf } from "./fields";

/** A state, as a diagram needs it. All that it says of other states are their names. */
export interface StateShape {
  name: string;
  parent?: string;
  /** The inner state that is entered first. By default it is the first listed. */
  initial?: string;
  /** Left out, a request may lead to any state. */
  to?: string[] | null;
  next?: string;
  final?: boolean;
  /** Stands under the name, such as the duration. */
  detail?: string;
}

export interface MachineShape {
  initial?: string;
  /** The states that can always be requested. */
  any?: string[] | null;
  /** All of them, at any depth. */
  states: StateShape[];
}

/** Returns the states directly in a machine or in a state. */
export const statesIn = (fields: Field[] | undefined) => fieldOf(fields, "states")?.fields ?? [];

export function statesUnder(fields: Field[] | undefined, parent?: string): { state: Field; parent?: string }[] {
  return statesIn(fields).flatMap((state) => [{ state, parent }, ...statesUnder(state.fields, state.key)]);
}

export function shapeOfMachine({ fields }: Doc): MachineShape {
  const states = statesUnder(fields).map(({ state: { key, fields: keys }, parent }) => ({
    name: key,
    parent,
    initial: textOf(keys, "initial"),
    to: fieldOf(keys, "to") && itemsOf(textOf(keys, "to")),
    next: textOf(keys, "next"),
    final: textOf(keys, "final") === "true",
    detail: [textOf(keys, "duration"), textOf(keys, "lock") && `lock ${textOf(keys, "lock")}`]
      .filter(Boolean)
      .join(" · "),
  }));
  return { initial: textOf(fields, "initial"), any: itemsOf(textOf(fields, "any")), states };
}

/** Replaces a state at any depth or, given nothing, removes it. */
export function replaceState(fields: Field[], old: Field, next?: Field): Field[] {
  const states = statesIn(fields);
  if (states.includes(old))
    return putOptional(
      fields,
      "states",
      states.flatMap((state) => (state === old ? (next ?? []) : state)),
    );
  const changed = mapSame(states, (state) => {
    const inner = state.fields && replaceState(state.fields, old, next);
    return inner === state.fields ? state : { ...state, fields: inner };
  });
  return changed === states ? fields : put(fields, "states", changed);
}

/** Adds a state to a machine's fields, at the top or in another. */
export function withNewState(fields: Field[], parent?: Field): { fields: Field[]; name: string } {
  const name = freeName(
    statesUnder(fields).map(({ state }) => state.key),
    "state",
  );
  const add = (owner: Field[] = []) => put(owner, "states", put(statesIn(owner), name, []));
  return {
    name,
    fields: parent ? replaceState(fields, parent, { ...parent, text: "", fields: add(parent.fields) }) : add(fields),
  };
}
