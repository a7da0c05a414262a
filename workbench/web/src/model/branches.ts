// Finds the items of YAML lists in lines of text, and tells which is which in an edited text.

/** An item with the comments above it. Its lines have lost the indent. */
export interface Branch {
  start: number;
  indent: string;
  lines: string[];
}

const depthOf = (line: string) => line.search(/\S/);

/** Returns the outermost items from a line on. */
export function branchesIn(lines: string[], from: number): Branch[] {
  const branches: Branch[] = [];
  for (let at = from, free = from; at < lines.length; at++) {
    const indent = /^( *)-(?: |$)/.exec(lines[at] ?? "")?.[1];
    if (indent === undefined) continue;
    let start = at;
    while (start > free && lines[start - 1]?.startsWith(`${indent}#`)) start--;
    for (let next = at + 1; next < lines.length; next++) {
      const depth = depthOf(lines[next] ?? "");
      if (depth > indent.length) at = next;
      else if (depth >= 0) break;
    }
    free = at + 1;
    branches.push({ start, indent, lines: lines.slice(start, free).map((line) => line.slice(indent.length)) });
  }
  return branches;
}

const wordsOf = ({ lines }: Branch) => new Set(lines.join(" ").match(/[\p{L}\p{N}_$.]+/gu));

function likeness(a: Set<string>, b: Set<string>) {
  return (2 * [...a].filter((word) => b.has(word)).length) / (a.size + b.size);
}

/** Beyond this many comparisons, the edited branches are left to the merge of lines. */
const mostComparisons = 250_000;

/** Gives each old branch the one with its text, or else the one that is clearly most like it. */
export function partnersOf(old: Branch[], fresh: Branch[]): Map<Branch, Branch> {
  const partners = new Map<Branch, Branch>();
  const byText = Map.groupBy(fresh, ({ lines }) => lines.join("\n"));
  for (const branch of old) {
    const same = byText.get(branch.lines.join("\n"))?.shift();
    if (same) partners.set(branch, same);
  }
  const gone = old.filter((branch) => !partners.has(branch));
  const come = [...byText.values()].flat();
  if (gone.length * come.length > mostComparisons) return partners;
  const words = come.map(wordsOf);
  const scores = gone.map(wordsOf).map((own) => words.map((other) => likeness(own, other)));
  for (const [i, branch] of gone.entries()) {
    const row = scores[i] ?? [];
    const best = Math.max(...row);
    const j = row.indexOf(best);
    const alone = j === row.lastIndexOf(best) && scores.every((other, k) => k === i || (other[j] ?? 0) < best);
    const partner = come[j];
    if (partner && best >= 0.5 && alone) partners.set(branch, partner);
  }
  return partners;
}
