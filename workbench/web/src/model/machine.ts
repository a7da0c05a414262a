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
