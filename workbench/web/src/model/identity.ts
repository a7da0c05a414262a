// A file that is read again gets new IDs. Giving the old ones back keeps the selection, the folds and the view.
import { diffIndices } from "node-diff3";
import type { Doc, TreeNode } from "../types";
import { nameOf, spellAll } from "./fields";
import { flatten, newId } from "./tree";

/** Pairs each fresh item with the old one that it most likely is. */
function pair<T>(fresh: T[], old: T[], signatureOf: (item: T) => string, alike: (a: T, b: T) => boolean): Map<T, T> {
  const hunks = diffIndices(fresh.map(signatureOf), old.map(signatureOf)).map(
    ({ buffer1: [i, m], buffer2: [j, n] }) => ({
      added: fresh.slice(i, i + m),
      gone: old.slice(j, j + n),
    }),
  );
  const [added, gone] = [new Set(hunks.flatMap((h) => h.added)), new Set(hunks.flatMap((h) => h.gone))];
  const pairs = new Map<T, T>();
  const match = (item: T, partner: T | undefined) => {
    if (partner === undefined) return;
    pairs.set(item, partner);
    gone.delete(partner);
  };
  const unchanged = old.filter((item) => !gone.has(item));
  for (const [i, item] of fresh.filter((item) => !added.has(item)).entries()) match(item, unchanged[i]);
  const moved = new Map([...gone].map((item) => [signatureOf(item), item]));
  for (const item of added) {
    match(item, moved.get(signatureOf(item)));
    moved.delete(signatureOf(item));
  }
  for (const hunk of hunks) {
    for (const item of hunk.added.filter((item) => !pairs.has(item))) {
      match(
        item,
        hunk.gone.find((other) => gone.has(other) && alike(item, other)),
      );
    }
  }
  return pairs;
}

const ownText = (node: TreeNode) => `${node.kind} ${node.opaque ?? spellAll(node.fields)}`;

/** Parents of one kind look the same, so the first leaf under each tells them apart. */
function signatureOf(node: TreeNode): string {
  let leaf = node;
  while (leaf.children[0]) leaf = leaf.children[0];
  return `${ownText(node)} ${ownText(leaf)}`;
}

function withOldIds(root: TreeNode, old: TreeNode | undefined): TreeNode {
  const pairs = pair(flatten(root), old ? flatten(old) : [], signatureOf, (a, b) => a.kind === b.kind);
  const rename = (node: TreeNode): TreeNode => ({
    ...node,
    id: pairs.get(node)?.id ?? newId(),
    children: node.children.map(rename),
  });
  return rename(root);
}

export function reidentify(fresh: Doc[], old: Doc[]): Doc[] {
  const pairs = pair(
    fresh,
    old,
    (doc) => nameOf(doc, ""),
    () => true,
  );
  return fresh.map((doc) => {
    const was = pairs.get(doc);
    return { ...doc, id: was?.id ?? newId(), root: doc.root && withOldIds(doc.root, was?.root) };
  });
}
