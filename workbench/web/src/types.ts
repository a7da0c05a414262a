// The JSON that the Go server speaks.

export type Shape = "leaf" | "list" | "wrap" | "do" | "pair" | "open" | "cases";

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
  params?: Param[];
}

export interface Param {
  name: string;
  type: string;
  enum?: string;
  out?: boolean;
}

/** A component, a resource, or a part of one. */
export interface GameField {
  name?: string;
  type?: string;
  enum?: string;
  fields?: GameField[];
  element?: GameField;
  relation?: boolean;
}

/** What the game offers to expressions. */
export interface Vocabulary {
  functions?: string[];
  components?: GameField[];
  resources?: GameField[];
  enums?: { name: string; values: Record<string, number> }[];
  signals?: { name: string; type: string }[];
}

export interface FileEntry {
  path: string;
  native: boolean;
  trees: string[];
}

export interface Workspace {
  /** The folder's name, or empty if there is nothing to edit. */
  folder: string;
  /** Tells the folder from any other. */
  project?: string;
  live: boolean;
  /** The name of the recording on show. */
  recording?: string;
  kinds: Kind[];
  leaves: Leaf[];
  vocabulary?: Vocabulary;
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
  /** The origins of the nodes that this one replaced. It keeps their comments. */
  absorbed?: number[];
}

export interface Doc {
  id: string;
  origin?: number;
  fields: Field[];
  root?: TreeNode;
}

export interface Problem {
  severity: "error" | "warning" | "note";
  message: string;
  position: string;
  file: string;
  line?: number;
  /** The index of the document, and for a node a 0 and then the index of each child on the way. */
  path?: number[];
  document?: string;
  node?: string;
  state?: string;
}

export interface OpenedFile {
  text: string;
  documents: Doc[];
  /** Why the text cannot be drawn. */
  unreadable?: string;
  /** Where saving writes, which differs from the path for an imported file. */
  savePath: string;
  notes: Problem[];
  /** The other tree files that an imported one cannot be read without. */
  uses?: string[];
}

export interface ListedFile {
  path: string;
  /** The revision of the file. */
  stamp: string;
  /** Left out if the page has this revision, and after a failure. */
  opened?: OpenedFile;
  failure?: string;
  /** The file's bytes in base64, if saving what was opened would not bring them back. */
  original?: string;
}

export interface Report {
  /** What saving would write, by path. */
  texts: Record<string, string>;
  problems: Problem[];
  /** By the name of the tree or machine. */
  hashes: Record<string, string>;
}

export interface Saved {
  path: string;
  text: string;
  /** Empty for a file that was deleted. */
  revision: string;
  reloaded?: string[];
  /** For each reason, how many agents or bodies could not go on. */
  restarts?: string[];
  reloadError?: string;
}

export type Status = "success" | "failure" | "running" | "halted";
