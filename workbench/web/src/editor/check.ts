// Has the server read typed text and bake the folder after each edit.
import { create } from "zustand";
import { ApiError, call, messageOf } from "../api";
import { reidentify } from "../model/identity";
import { slotsOf } from "../model/tree";
import type { Doc, Problem, Report, TreeNode } from "../types";
import {
  changeOf,
  type Draft,
  fileAt,
  inConflict,
  isDirty,
  isImported,
  type OpenFile,
  patch,
  useEditor,
} from "./files";

/** The last report, with its problems on the page's own files and nodes. It may lag behind the edits. */
export const useReport = create<{ report?: Report }>(() => ({}));

const texts = new WeakMap<Doc[], string>();
const unreadable = new WeakSet<Draft>();

/** Returns what saving would write, once the server has said that. */
export const textOfDraft = (file: OpenFile) =>
  file.draft.typed ?? (isDirty(file) ? texts.get(file.draft.documents) : file.clean.ancestor.text);

const isAway = (error: unknown) => error instanceof ApiError && (error.status === 0 || error.status === 401);

/** Turns typed text into documents, where it is YAML. */
export async function readTyped() {
  for (const file of Object.values(useEditor.getState().files)) {
    const { path, draft } = file;
    const text = draft.typed;
    if (text === undefined || !isDirty(file) || unreadable.has(draft)) continue;
    try {
      const documents = reidentify((await call<{ documents: Doc[] }>("parse", { text })).documents, draft.documents);
      texts.set(documents, text);
      if (fileAt(path).draft === draft)
        patch(path, { draft: { ancestor: draft.ancestor, sources: [text], documents } });
    } catch (error) {
      if (isAway(error)) throw error;
      unreadable.add(draft);
    }
  }
}

/** The baker speaks of the keys of a file, but the picture shows an empty slot. */
function reworded(problem: Problem, node: TreeNode | undefined): string {
  const lacking = node ? slotsOf(node).map(({ noun }) => `a ${noun}`) : [];
  const aboutChildren = problem.severity === "error" && /\b(node|child|children|cases|do)\b/.test(problem.message);
  return lacking.length > 0 && aboutChildren ? `the ${node?.kind} needs ${lacking.join(" and ")}` : problem.message;
}

function placed(problem: Problem, file: OpenFile | undefined): Problem {
  const [index = -1, ...steps] = problem.path ?? [];
  const doc = file?.draft.documents[index];
  const node = steps.reduce<TreeNode | undefined>(
    (parent, i, depth) => (depth ? parent?.children[i] : doc?.root),
    undefined,
  );
  const place = { file: file?.path ?? problem.file, document: doc?.id, node: node?.id };
  return { ...problem, ...place, message: reworded(problem, node) };
}

async function check(): Promise<Report> {
  const { files, path } = useEditor.getState();
  // An imported file is checked as the text that it becomes, so that its problems are on its nodes.
  const standsIn = (file: OpenFile) =>
    file.path === path && isImported(file) && !file.failure && fileAt(file.savePath).draft.removed;
  const drafts = Object.values(files).filter((file) => isDirty(file) || standsIn(file));
  const sent = new Map(drafts.map((file) => [changeOf(file).path, file]));
  const changes = [...sent.values()].map(changeOf);
  const report = await call<Report>("project/check", {
    changes,
    shown: [...sent].find(([, file]) => file.path === path)?.[0] ?? path,
  });
  for (const [sentAs, file] of sent) {
    const text = report.texts[sentAs];
    if (text !== undefined) texts.set(file.draft.documents, text);
    // The disk has these very edits, as when the answer to a save was lost.
    const moot = inConflict(file) && !file.clean.removed && text === file.clean.ancestor.text;
    if (moot && fileAt(file.path) === file) patch(file.path, { draft: file.clean });
  }
  const problems = [
    ...report.problems.map((problem) => placed(problem, sent.get(problem.file) ?? files[problem.file])),
    ...[...sent.values()].flatMap(({ draft, notes }) => (draft.removed ? [] : notes)),
  ];
  const distinct = new Map(problems.map((p) => [`${p.file} ${p.node ?? p.position} ${p.message}`, p]));
  return { ...report, problems: [...distinct.values()] };
}

let timer = 0;
let running = false;
let outdated = false;

async function run() {
  outdated = true;
  if (running) return;
  running = true;
  while (outdated) {
    outdated = false;
    try {
      await readTyped();
      useReport.setState({ report: await check() });
    } catch (error) {
      const problem: Problem = { severity: "error", message: messageOf(error), position: "", file: "" };
      useReport.setState(({ report }) => ({ report: { texts: report?.texts ?? {}, hashes: {}, problems: [problem] } }));
    }
  }
  running = false;
}

export function checkSoon() {
  clearTimeout(timer);
  timer = window.setTimeout(run, 200);
}
