// Finds the names that trees and machines use, and replaces them. Listing a name's
// uses, renaming it and working out a subtree's parameters are all this one walk.
import { kindOf, useApp } from "../app";
import type { Doc, Field, TreeNode } from "../types";
import { fieldOf, foldKey, holdsAlias, isMachine, itemsOf, listOf, mapSame, put, textOf } from "./fields";
import { statesUnder } from "./machine";
import { flatten } from "./tree";

/** A tree or a machine, and its file. */
export interface Home {
  path: string;
  doc: Doc;
  name: string;
  imported: boolean;
}

export type Sort = "variable" | "tree" | "signal" | "state" | "leaf";

export interface Name {
  sort: Sort;
  text: string;
  /** The ID of the document that declares a variable or a state. A shared variable has none. */
  owner?: string;
}

export interface Use {
  name: Name;
  node?: TreeNode;
  state?: string;
  declares?: boolean;
  writes?: boolean;
}

/** Returns the text that is to stand in place of a name. */
type Visit = (use: Use) => string;

export const sortOfKind: Record<string, Sort> = {
  subtree: "tree",
  signal: "signal",
  wait_for: "signal",
  on_signal: "signal",
  request_state: "state",
  in_state: "state",
  wait_state: "state",
  action: "leaf",
  condition: "leaf",
  leaf: "leaf",
  custom: "leaf",
};

const word = String.raw`[\p{L}_][\p{L}\p{Nd}_]*`;
const reference = String.raw`\$\{(?:\}\}|[^}])+\}|\$${word}`;
const quoted = String.raw`"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\x60[^\x60]*\x60`;
const wholeWord = new RegExp(`^${word}$`, "u");
const wholeReference = new RegExp(`^(?:${reference})$`, "u");
const inExpression = new RegExp(`${quoted}|${reference}`, "gu");
const inList = new RegExp(reference, "gu");

export const isWord = (text: string) => wholeWord.test(text);
export const referenceTo = (name: string) => (isWord(name) ? `$${name}` : `\${${name.replaceAll("}", "}}")}}`);
const nameIn = (text: string) => (text.startsWith("${") ? text.slice(2, -1).replaceAll("}}", "}") : text.slice(1));
const unquoted = (text: string) => /^(["'])(.*)\1$/.exec(text)?.[2];

export const isSame = (a: Name, b: Name) => a.sort === b.sort && a.text === b.text && a.owner === b.owner;

export const declarationsOf = (doc: Doc | undefined, list: "vars" | "params") =>
  fieldOf(doc?.fields, list)?.fields ?? [];

export function variableOf(doc: Doc, text: string): Name {
  const shared = textOf(fieldOf(declarationsOf(doc, "vars"), text)?.fields, "scope") === "shared";
  return { sort: "variable", text, owner: shared ? undefined : doc.id };
}

/** Returns the tree that a node calls, where its name is a constant. */
export function calleeOf(node: TreeNode, path: string, homes: Home[]): Home | undefined {
  const value = textOf(node.fields, node.kind);
  const name = node.kind === "subtree" ? value : node.kind === "run" ? (unquoted(value) ?? value) : undefined;
  return name === undefined ? undefined : treeNamed(name, path, homes);
}

function treeNamed(name: string, path: string, homes: Home[]): Home | undefined {
  const named = homes.filter((home) => home.name === name && !isMachine(home.doc));
  return named.find((home) => home.path === path) ?? named.find((home) => !home.imported) ?? named[0];
}

/** Tells what a parameter names, if its tree uses it as the name of a signal, a state or the like. */
function sortOfParameter(home: Home, name: string, homes: Home[], callers: Home[] = []): Sort | undefined {
  if (!home.doc.root || callers.includes(home)) return undefined;
  const passed = referenceTo(name);
  for (const node of flatten(home.doc.root)) {
    if (textOf(node.fields, node.kind) === passed && sortOfKind[node.kind]) return sortOfKind[node.kind];
    const argument = fieldOf(node.fields, "with")?.fields?.find(({ text }) => text === passed);
    const callee = argument && calleeOf(node, home.path, homes);
    const sort = callee && sortOfParameter(callee, argument.key, homes, [...callers, home]);
    if (sort) return sort;
  }
}

const statesByDoc = new WeakMap<Doc, string[]>();

/** Returns the states that a machine has, or that a tree names. */
function statesOf(doc: Doc): string[] {
  const states = statesByDoc.get(doc) ?? [
    ...statesUnder(doc.fields).map(({ state }) => state.key),
    ...(doc.root ? flatten(doc.root) : [])
      .filter(({ kind }) => sortOfKind[kind] === "state")
      .map(({ fields, kind }) => textOf(fields, kind)),
  ];
  statesByDoc.set(doc, states);
  return states;
}

/** A tree does not name its machine, so a state gets an owner only where just one machine fits. */
function owned(name: Name, { doc }: Home, homes: Home[]): Name {
  if (name.sort !== "state") return name;
  const having = homes.filter((home) => isMachine(home.doc) && statesOf(home.doc).includes(name.text));
  const fits = (machine: Home) =>
    statesOf(doc).every((state) => state.startsWith("$") || statesOf(machine.doc).includes(state));
  const [only, another] = having.length > 1 ? having.filter(fits) : having;
  return { ...name, owner: another ? undefined : only?.doc.id };
}

const withText = (field: Field, text: string) => (text === field.text ? field : { ...field, text });
const withKey = (field: Field, key: string) => (key === field.key ? field : { ...field, key });

function withInner(field: Field, change: (inner: Field) => Field): Field {
  const fields = field.fields && mapSame(field.fields, change);
  return fields === field.fields ? field : { ...field, fields };
}

/** Replaces a name that is all of a field's text, which may have YAML's quotes around it. */
function whole(field: Field, sort: Sort | undefined, visit: (name: Name) => string): Field {
  const text = unquoted(field.text) ?? field.text;
  const next = sort && text ? visit({ sort, text }) : text;
  return next === text ? field : withText(field, next);
}

/** Replaces the names in a node's own fields. */
export function mapNode(node: TreeNode, home: Home, homes: Home[], visit: Visit): TreeNode {
  const kind = kindOf(node.kind);
  const callee = calleeOf(node, home.path, homes);
  const use = (name: Name, writes?: boolean) => visit({ name: owned(name, home, homes), node, writes });
  const variable = (text: string, writes?: boolean) => {
    if (!text.startsWith("$")) return text && use(variableOf(home.doc, text), writes);
    const next = use(variableOf(home.doc, nameIn(text)), writes);
    return next === nameIn(text) ? text : referenceTo(next);
  };
  const expression = (field: Field, pattern = inExpression) =>
    withText(
      field,
      field.text.replace(pattern, (token) => (token.startsWith("$") ? variable(token) : token)),
    );
  const constant = (field: Field, sort?: Sort, writes?: boolean) =>
    wholeReference.test(field.text) ? withText(field, variable(field.text, writes)) : whole(field, sort, use);
  const isOut = (key: string) => {
    if (callee) return textOf(fieldOf(declarationsOf(callee.doc, "params"), key)?.fields, "out") === "true";
    const leaf = useApp.getState().workspace.leaves.find(({ name }) => name === textOf(node.fields, node.kind));
    return node.kind === "run" || leaf?.params?.some((param) => param.out && foldKey(param.name) === foldKey(key));
  };
  const parameter = (field: Field) => (callee ? withKey(field, use(variableOf(callee.doc, field.key))) : field);
  const argument = (field: Field) =>
    parameter(constant(field, callee && sortOfParameter(callee, field.key, homes), isOut(field.key)));

  const mapField = (field: Field): Field => {
    const key = foldKey(field.key);
    const own = field.key === node.kind;
    const type = (own ? kind?.value : kind?.settings?.find((setting) => foldKey(setting.key) === key))?.type;
    if (key === "name") return field;
    if (key === "with") return withInner(field, argument);
    if (key === "bind") return withInner(field, (inner) => parameter(expression(inner)));
    if (key === "scorer" || (key === "score" && isWord(field.text))) return constant(field, "leaf");
    if (type === "assign") return withInner(field, (inner) => withKey(expression(inner), variable(inner.key, true)));
    if (type === "variable") return withText(field, variable(field.text, key === "as"));
    if (type === "name") return constant(field, own ? sortOfKind[node.kind] : undefined);
    if (own && callee) {
      const next = use({ sort: "tree", text: callee.name });
      return next === callee.name ? field : withText(field, JSON.stringify(next));
    }
    if (field.fields) return withInner(field, mapField);
    return expression(field, type?.endsWith("span") && field.text.startsWith("[") ? inList : inExpression);
  };
  const fields = mapSame(node.fields, mapField);
  return fields === node.fields ? node : { ...node, fields };
}

function mapStates(fields: Field[], owner: string, visit: Visit, state?: string): Field[] {
  const use = (text: string) => visit({ name: { sort: "state", text, owner }, state });
  return mapSame(fields, (field) => {
    if (["initial", "next", "any", "to"].includes(field.key)) {
      const before = itemsOf(field.text);
      const after = mapSame(before, use);
      return after === before ? field : withText(field, field.text.startsWith("[") ? listOf(after) : after.join());
    }
    if (["enter", "update", "exit"].includes(field.key)) return whole(field, "leaf", (name) => visit({ name, state }));
    if (field.key !== "states") return field;
    return withInner(field, (inner) => {
      const key = visit({ name: { sort: "state", text: inner.key, owner }, state: inner.key, declares: true });
      const keys = inner.fields && mapStates(inner.fields, owner, visit, inner.key);
      return withKey(keys === inner.fields ? inner : { ...inner, fields: keys }, key);
    });
  });
}

/** Returns the tree that one says it is like. */
export function likenessOf(home: Home, homes: Home[]): Home | undefined {
  const like = textOf(home.doc.fields, "like");
  return like ? treeNamed(unquoted(like) ?? like, home.path, homes) : undefined;
}

/** Returns the tree that declares the parameters of one that may be like another. */
export function templateOf(home: Home, homes: Home[], heirs: Home[] = []): Home {
  const next = heirs.includes(home) ? undefined : likenessOf(home, homes);
  return next ? templateOf(next, homes, [...heirs, home]) : home;
}

function mapDeclarations(home: Home, homes: Home[], visit: Visit): Field[] {
  const declaration = (field: Field) =>
    withKey(field, visit({ name: variableOf(home.doc, field.key), declares: true }));
  const parameter = (field: Field) => {
    const sort = sortOfParameter(home, field.key, homes);
    const initial = (inner: Field) => whole(inner, sort, (name) => visit({ name: owned(name, home, homes) }));
    return declaration(withInner(initial(field), (inner) => (inner.key === "default" ? initial(inner) : inner)));
  };
  const name = visit({ name: { sort: "tree", text: home.name }, declares: true });
  const preset = (field: Field) => {
    const template = templateOf(home, homes);
    const value = whole(field, sortOfParameter(template, field.key, homes), (name) => visit({ name }));
    return withKey(value, visit({ name: variableOf(template.doc, field.key) }));
  };
  const fields = mapSame(home.doc.fields, (field) => {
    if (field.key === "like") return whole(field, "tree", (name) => visit({ name }));
    if (field.key === "with") return withInner(field, preset);
    if (field.key === "vars") return withInner(field, declaration);
    return field.key === "params" ? withInner(field, parameter) : field;
  });
  if (name === home.name) return fields;
  return fieldOf(fields, "name") ? put(fields, "name", name) : [{ key: "name", text: name }, ...fields];
}

/** Replaces the names in a document. It returns the same one if none changed. */
export function mapNames(home: Home, homes: Home[], visit: Visit): Doc {
  const { doc } = home;
  const mapBranch = (node: TreeNode): TreeNode => {
    const own = mapNode(node, home, homes, visit);
    const children = mapSame(node.children, mapBranch);
    return children === node.children ? own : { ...own, children };
  };
  const fields = isMachine(doc) ? mapStates(doc.fields, doc.id, visit) : mapDeclarations(home, homes, visit);
  const root = doc.root && mapBranch(doc.root);
  return fields === doc.fields && root === doc.root ? doc : { ...doc, fields, root };
}

function collect(walk: (visit: Visit) => unknown): Use[] {
  const uses: Use[] = [];
  walk((use) => {
    uses.push(use);
    return use.name.text;
  });
  return uses;
}

export const usesInNode = (node: TreeNode, home: Home, homes: Home[]) =>
  collect((visit) => mapNode(node, home, homes, visit));

export const usesIn = (homes: Home[]) =>
  homes.flatMap((home) => collect((visit) => mapNames(home, homes, visit)).map((use) => ({ ...use, home })));

/** Returns the calls that may rely on a tree's or a parameter's name, in a way that no rename can follow. */
export function callsBeyondReach(name: Name, homes: Home[]): { home: Home; node: TreeNode }[] {
  const owner = homes.find(({ doc }) => doc.id === name.owner);
  const isParameter = name.sort === "variable" && fieldOf(declarationsOf(owner?.doc, "params"), name.text);
  const relies = (node: TreeNode, home: Home) => {
    const value = textOf(node.fields, node.kind);
    const computed = node.kind === "run" && !calleeOf(node, home.path, homes) && !/^(["'])[^"']*\1$/.test(value);
    if (name.sort === "tree") return computed || (node.kind === "subtree" && value.startsWith("*"));
    const passed = node.fields.filter(({ key }) => key === "with" || key === "bind");
    const hidden = passed.some((field) => (field.fields ? fieldOf(field.fields, "<<") : holdsAlias(field)));
    if (computed) return hidden || passed.some(({ fields }) => fieldOf(fields, name.text));
    return hidden && calleeOf(node, home.path, homes) === owner;
  };
  if (name.sort !== "tree" && !isParameter) return [];
  return homes.flatMap((home) =>
    (home.doc.root ? flatten(home.doc.root) : []).filter((node) => relies(node, home)).map((node) => ({ home, node })),
  );
}
