import type { Field, TreeNode } from "../types";
import { fieldOf, put, putOptional, textOf } from "./fields";
import { declarationsOf, type Home, isSame, referenceTo, usesInNode, variableOf } from "./names";
import { flatten, newId, succeed, update, withoutChildSettings } from "./tree";
import { declare } from "./variables";

const withoutOrigins = ({ key, text, fields }: Field): Field => ({ key, text, fields: fields?.map(withoutOrigins) });

/**
 * Splits a branch off a tree. Every variable that it uses stays the caller's and is
 * passed, so the caller bakes to the same hash, and the game and its saves notice nothing.
 */
export function extract(branch: TreeNode, name: string, home: Home, homes: Home[]) {
  const { doc } = home;
  const root = { ...withoutChildSettings(branch), aside: undefined };
  const uses = flatten(root).flatMap((node) => usesInNode(node, home, homes));
  const usesOf = ({ key }: Field) => {
    const { owner } = variableOf(doc, key);
    return uses.filter(({ name }) => name.sort === "variable" && name.text === key && name.owner === owner);
  };
  const used = [...declarationsOf(doc, "params"), ...declarationsOf(doc, "vars")]
    .filter((variable) => usesOf(variable).length > 0)
    .map(withoutOrigins);
  const shared = used.filter(({ key }) => variableOf(doc, key).owner === undefined);
  const params = used
    .filter((variable) => !shared.includes(variable))
    .map((variable) => {
      const plain = variable.fields
        ? { ...variable, fields: put(put(variable.fields, "out", undefined), "scope", undefined) }
        : variable;
      return usesOf(variable).some((use) => use.writes) ? declare(plain, "out", "true") : plain;
    });

  const passed = params.map(({ key }) => ({ key, text: referenceTo(key) }));
  const calling = putOptional(put([], "subtree", name), "with", passed);
  // A branch that is switched off stays so at its call, since a root cannot be.
  const settings = putOptional(calling, "disabled", textOf(root.fields, "disabled"));
  const call = succeed(branch, { id: newId(), kind: "subtree", fields: settings, children: [] });
  const rest = doc.root && update(doc.root, branch.id, () => call);

  // A shared variable that the caller no longer uses moves along, with its comments.
  const stillUsed = flatten(rest ?? call).flatMap((node) => usesInNode(node, home, homes));
  const moves = ({ key }: Field) =>
    fieldOf(shared, key) && !stillUsed.some((use) => isSame(use.name, variableOf(doc, key)));
  const vars = declarationsOf(doc, "vars");
  const declared = shared.map((copy) => vars.find((variable) => variable.key === copy.key && moves(variable)) ?? copy);
  const fields = putOptional(putOptional(put([], "name", name), "params", params), "vars", declared);
  return {
    call,
    caller: {
      ...doc,
      fields: putOptional(
        doc.fields,
        "vars",
        vars.filter((variable) => !moves(variable)),
      ),
      root: rest,
    },
    subtree: { id: newId(), fields, root: { ...root, fields: put(root.fields, "disabled", undefined) } },
  };
}
