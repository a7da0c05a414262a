// Chooses what each field of a node's form offers.
import { kindOf, useApp } from "../app";
import { type Completer, expressions, names, type Option, referencesIn, type Scope, valuesOf } from "../model/complete";
import { isMachine, textOf } from "../model/fields";
import { type Home, sortOfKind, usesIn } from "../model/names";
import { variablesOf } from "../model/variables";
import type { Doc, Setting, TreeNode } from "../types";

export const useScope = (doc: Doc): Scope => ({
  ...useApp((app) => app.workspace.vocabulary),
  variables: variablesOf(doc),
});

/** Returns the game's leaves that a key can call. */
export const callable = (key: string) =>
  useApp
    .getState()
    .workspace.leaves.filter(({ kind }) => kind === key || (key === "leaf" && kindOf(kind)?.shape === "leaf"));

export const leafOptions = (key: string): Option[] => callable(key).map(({ name }) => ({ text: name }));

const treesIn = (homes: Home[]) => homes.filter(({ doc }) => !isMachine(doc)).map(({ name }) => name);

function namesFor(key: string, scope: Scope, homes: Home[]): Option[] {
  const sort = sortOfKind[key];
  if (sort === "tree") return treesIn(homes).map((text) => ({ text }));
  if (sort !== "signal" && sort !== "state") return leafOptions(key);
  const inFolder = usesIn(homes).filter(({ name, declares }) => name.sort === sort && (sort === "signal" || declares));
  const ofGame = sort === "signal" ? (scope.signals ?? []) : [];
  return [
    ...inFolder.map(({ name }) => ({ text: name.text })),
    ...ofGame.map(({ name, type }) => ({ text: name, hint: type })),
  ];
}

export function completerOf(
  { key, type, words = [] }: Setting,
  parent: TreeNode | undefined,
  scope: Scope,
  homes: Home[],
): Completer {
  // The folder is searched only once something is typed.
  if (type === "name")
    return (before) => names(before.startsWith("$") ? referencesIn(scope) : namesFor(key, scope, homes))(before);
  if (type === "variable") return names(referencesIn(scope));
  if (key === "case") return names(valuesOf(parent && textOf(parent.fields, parent.kind), scope));
  if (key === "run")
    return expressions(
      scope,
      treesIn(homes).map((name) => ({ text: JSON.stringify(name), hint: "tree" })),
    );
  return expressions(scope, type === "score" ? leafOptions("scorer") : words.map((text) => ({ text })));
}
