import { kindOf } from "../app";
import type { TreeNode } from "../types";
import { fieldOf, spell, spellAll, textOf } from "./fields";

export type Family = "action" | "condition" | "composite" | "decorator" | "subtree";

const conditions = ["condition", "check", "signal", "in_state"];
const namedByValue = ["action", "condition", "leaf", "check", "set", "subtree", "custom"];

export function familyOf(kind: string): Family {
  const shape = kindOf(kind)?.shape;
  if (kind === "subtree" || !shape) return "subtree";
  if (shape === "leaf") return conditions.includes(kind) ? "condition" : "action";
  return shape === "list" || shape === "open" ? "composite" : "decorator";
}

export const kindName = (kind: string) => kind.charAt(0).toUpperCase() + kind.slice(1).replaceAll("_", " ");

/** Returns the two lines of a node's card. The second may be empty. */
export function describe(node: TreeNode): { title: string; detail: string } {
  if (node.opaque) return { title: node.opaque, detail: node.opaque.startsWith("*") ? "alias" : "not a node" };
  const own = fieldOf(node.fields, node.kind);
  const value = own?.fields ? spellAll(own.fields, " = ") : (own?.text ?? "");
  const settings = node.fields
    .filter((field) => field !== own && field.key !== "name")
    .map((field) => (field.key === "with" && field.fields ? spellAll(field.fields) : `${field.key}: ${spell(field)}`));
  const byValue = value !== "" && namedByValue.includes(node.kind);
  const title = byValue ? value : `${kindName(node.kind || "unknown")} ${value}`.trim();
  const label = textOf(node.fields, "name");
  const lead = label ? [title] : byValue && settings.length === 0 ? [node.kind] : [];
  return { title: label || title, detail: [...lead, ...settings].join(" · ") };
}

export function matches(node: TreeNode, query: string): boolean {
  const { title, detail } = describe(node);
  return `${title} ${detail} ${node.kind}`.toLowerCase().includes(query.trim().toLowerCase());
}

export const counted = (n: number, noun: string) => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;
