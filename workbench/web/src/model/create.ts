import { kindOf } from "../app";
import type { Field, Kind, Setting, TreeNode } from "../types";
import { fieldOf } from "./fields";
import { adopt, newId } from "./tree";

/** What the palette offers: a kind, perhaps with its value. */
export interface Template {
  kind: string;
  value?: string;
}

const startingText: Record<string, string> = {
  duration: "1s",
  span: "1s",
  count: "3",
  count_span: "3",
  fraction: "0.5",
  bool: "true",
};

function startingField(setting: Setting, value?: string): Field {
  if (setting.type === "assign") return { key: setting.key, text: "", fields: [] };
  const starting = setting.key === "check" ? "true" : startingText[setting.type];
  return { key: setting.key, text: value ?? starting ?? setting.words?.[0] ?? "" };
}

export function createNode({ kind, value }: Template): TreeNode {
  const { value: own, settings = [] } = kindOf(kind) ?? {};
  const required = settings.filter((setting) => setting.required && setting.type === "span");
  const fields = [...(own ? [startingField(own, value)] : []), ...required.map((setting) => startingField(setting))];
  return { id: newId(), kind, fields, children: [] };
}

/** Changes a node's kind, and keeps its children and the settings that still apply. */
export function withKind(node: TreeNode, kind: Kind): TreeNode {
  const old = kindOf(node.kind);
  const stale = (key: string) =>
    key === node.kind ||
    ((key === "with" || key === "bind") && !kind.with) ||
    (old?.settings?.some((s) => s.key === key) && !kind.settings?.some((s) => s.key === key));
  const fields = node.fields.filter((field) => !stale(field.key));
  if (kind.value) {
    const kept = old?.value?.type === kind.value.type ? fieldOf(node.fields, node.kind) : undefined;
    fields.unshift(kept ? { ...kept, key: kind.key } : startingField(kind.value));
  }
  const empty: TreeNode = { ...node, kind: kind.key, fields, children: [] };
  return node.children.reduce(
    (parent, child) => adopt(parent, child, old?.shape === "pair" ? Boolean(child.aside) : undefined),
    empty,
  );
}
