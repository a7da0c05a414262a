import { useMemo, useState } from "react";
import { flatten, pathTo, takesMany } from "../model/tree";
import type { TreeNode } from "../types";

/** Keeps the set of collapsed nodes. The way to the selected node is always open. */
export function useFolding(root: TreeNode | undefined, selected: string | undefined, select: (id?: string) => void) {
  const [chosen, setChosen] = useState<ReadonlySet<string>>(new Set());
  const above = pathTo(root, selected).slice(0, -1);
  if (above.some((node) => chosen.has(node.id))) {
    setChosen(new Set([...chosen].filter((id) => !above.some((node) => node.id === id))));
  }

  const actions = useMemo(
    () => ({
      toggle(id: string) {
        select(id);
        setChosen((old) => new Set(old.has(id) ? [...old].filter((other) => other !== id) : [...old, id]));
      },
      toggleAll() {
        const lists = root ? flatten(root).filter((node) => takesMany(node) && node.children.length > 0) : [];
        select(root?.id);
        setChosen((old) => new Set(old.size > 0 ? [] : lists.slice(1).map((node) => node.id)));
      },
    }),
    [root, select],
  );
  return { collapsed: chosen, ...actions };
}
