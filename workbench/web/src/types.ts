// The JSON that the Go server speaks.

export type Shape = "leaf" | "list" | "wrap" | "do" | "pair" | "open";

export interface Setting {
  key: string;
  type: string;
  words?: string[];
  default?: string;
  required?: boolean;
  help: string;
}

export interface Kind {
  key: string;
  shape: Shape;
  value?: Setting;
  settings?: Setting[];
  childSetting?: Setting;
  with?: boolean;
  help: string;
}

/** A leaf, custom parent or scorer of the game. `kind` is the key that calls it. */
export interface Leaf {
  name: string;
  kind: string;
  params?: { name: string; type: string }[];
}

export interface FileEntry {
  path: string;
  native: boolean;
  trees: string[];
}

export interface Workspace {
  /** The folder's name, or empty if there is nothing to edit. */
  folder: string;
  live: boolean;
  /** The name of the recording on show. */
  recording?: string;
  kinds: Kind[];
  leaves: Leaf[];
  files: FileEntry[];
  warning?: string;
}

/** A key and its value: a mapping if it has `fields`, else `text`. */
export interface Field {
  origin?: number;
  key: string;
  text: string;
  fields?: Field[];
}

export interface TreeNode {
  id: string;
  origin?: number;
  kind: string;
  fields: Field[];
  children: TreeNode[];
  /** Marks the test of a guard and the clean-up of a finally. */
  aside?: boolean;
  opaque?: string;
}

export interface Doc {
  id: string;
  origin?: number;
  fields: Field[];
  root?: TreeNode;
}

/** Edited documents, and the text that their origins refer to. */
export interface Draft {
  base: string;
  documents: Doc[];
}

export interface Problem {
  severity: "error" | "warning" | "note";
  message: string;
  position: string;
  document?: string;
  node?: string;
  field?: string;
}

export interface OpenedFile {
  text: string;
  documents: Doc[];
  /** Why the text cannot be drawn. */
  unreadable?: string;
  /** Where saving writes, which differs from the path for an imported file. */
  savePath: string;
  /** Identifies what is at savePath. Empty if there is nothing. */
  revision: string;
  notes: Problem[];
}

export interface Checked {
  text: string;
  problems: Problem[];
  /** By the name of the tree or machine. */
  hashes: Record<string, string>;
}

export interface Saved {
  revision: string;
  reloaded?: string[];
  reloadError?: string;
}

export type Status = "success" | "failure" | "running" | "halted";
