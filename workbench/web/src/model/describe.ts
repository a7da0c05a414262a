import { kindOf } from "../app";
import type { Field, TreeNode } from "../types";
import { fieldOf, spell, spellAll, textOf } from "./fields";
import { capacityOf } from "./tree";

export type Family = "action" | "condition" | "composite" | "decorator" | "subtree";

const conditions = ["condition", "check", "signal", "in_state", "best"];
const namedByValue = ["action", "condition", "leaf", "check", "set", "subtree", "custom"];

export function familyOf(kind: string): Family {
  const shape = kindOf(kind)?.shape;
  if (kind === "subtree" || kind === "run" || !shape) return "subtree";
  if (shape === "leaf") return conditions.includes(kind) ? "condition" : "action";
  return capacityOf(shape) === Infinity ? "composite" : "decorator";
}

export const kindName = (kind: string) => kind.charAt(0).toUpperCase() + kind.slice(1).replaceAll("_", " ");

const descriptions = new WeakMap<TreeNode, { title: string; detail: string }>();

/** Returns the two lines of a node's card. The second may be empty. */
export function describe(node: TreeNode) {
  const lines = descriptions.get(node) ?? linesOf(node);
  descriptions.set(node, lines);
  return lines;
}

function spellSetting(field: Field): string {
  if (field.fields && (field.key === "with" || field.key === "bind"))
    return spellAll(field.fields, field.key === "bind" ? " = " : ": ");
  return `${field.key}: ${spell(field)}`;
}

function linesOf(node: TreeNode) {
  if (node.opaque) return { title: node.opaque, detail: node.opaque.startsWith("*") ? "alias" : "not a node" };
  const own = fieldOf(node.fields, node.kind);
  const value = own?.fields ? spellAll(own.fields, " = ") : (own?.text ?? "");
  const settings = node.fields
    .filter((field) => field !== own && field.key !== "name" && field.key !== "disabled" && field.key !== "case")
    .map(spellSetting);
  const byValue = value !== "" && namedByValue.includes(node.kind);
  const title = byValue ? value : `${kindName(node.kind || "unknown")} ${value}`.trim();
  const label = textOf(node.fields, "name");
  const lead = label ? [title] : byValue && settings.length === 0 ? [node.kind] : [];
  const picked = fieldOf(node.fields, "case");
  return {
    title: label || title,
    detail: [...(picked ? [`case ${picked.text}`] : []), ...lead, ...settings].join(" · "),
  };
}

export function matches(node: TreeNode, query: string): boolean {
  const { title, detail } = describe(node);
  return `${title} ${detail} ${node.kind}`.toLowerCase().includes(query.trim().toLowerCase());
}

export const counted = (n: number, noun: string) => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;
