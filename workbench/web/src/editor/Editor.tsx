import {
  ArrowLeft,
  Code,
  FileWarning,
  FolderOpen,
  Network,
  PersonStanding,
  Redo2,
  Save,
  Sprout,
  Undo2,
} from "lucide-react";
import { useMemo } from "react";
import { flushSync } from "react-dom";
import type { Mark, Marks } from "../graph/Card";
import { Graph } from "../graph/Graph";
import { isMachine, nameOf, textOf } from "../model/fields";
import { statesUnder } from "../model/machine";
import { pathTo, type Spot } from "../model/tree";
import type { Doc, Problem, TreeNode } from "../types";
import { Button, Empty, IconButton } from "../ui/controls";
import { useKeys } from "../ui/keys";
import { Banner } from "./Banner";
import { textOfDraft, useReport } from "./check";
import { DocForm } from "./DocForm";
import * as edits from "./edits";
import { FileList } from "./FileList";
import { closeFind, Find } from "./Find";
import { docIn, fileIn, goTo, inConflict, isDirty, isImported, type OpenFile, select, useEditor } from "./files";
import { keepInSight } from "./inputs";
import { LeftOut } from "./LeftOut";
import { MachineCanvas, StateForm } from "./Machine";
import { Merge } from "./Merge";
import { NodeForm } from "./NodeForm";
import { save, undoOrRedo } from "./operations";
import { Palette } from "./Palette";
import { Problems } from "./Problems";
import { useHomes } from "./refactor";
import { Source } from "./Source";

function useProblems(doc: Doc | undefined) {
  const report = useReport((state) => state.report);
  return useMemo(() => report?.problems.filter((problem) => problem.document === doc?.id) ?? [], [report, doc?.id]);
}

function marksOf(problems: Problem[]) {
  const marks = new Map<string, Mark>();
  for (const { node, state, severity, message } of problems) {
    const key = node ?? state;
    if (key && (!marks.has(key) || (severity === "error" && marks.get(key)?.state !== "error"))) {
      marks.set(key, { state: severity, note: message });
    }
  }
  return marks;
}

function openNode(node: TreeNode) {
  if (node.kind === "subtree") edits.openSubtree(node);
  else document.querySelector<HTMLElement>(".fields :is(input, select, textarea)")?.focus();
}

function focusPalette() {
  flushSync(closeFind);
  document.querySelector<HTMLInputElement>(".palette input")?.select();
}

function fill(slot: Spot) {
  edits.aimAt(slot);
  focusPalette();
}

function TreeCanvas({ doc, marks }: { doc: Doc; marks: Marks }) {
  const selected = useEditor((state) => state.selected);
  const aim = edits.useAttention((state) => (state.aim?.id === selected ? state.aim : undefined));
  useKeys({
    a: focusPalette,
    "mod+k": focusPalette,
    o: edits.toggleDisabled,
    "mod+c": edits.copy,
    "mod+x": edits.cut,
    "mod+v": edits.paste,
    "mod+d": edits.duplicate,
    delete: edits.remove,
    backspace: edits.remove,
    "alt+arrowup": () => edits.shift(-1),
    "alt+arrowdown": () => edits.shift(1),
  });
  const like = textOf(doc.fields, "like");
  const editing = { add: edits.add, move: edits.move, fill, aim };
  return (
    <Graph root={doc.root} marks={marks} selected={selected} onSelect={select} onOpen={openNode} editing={editing}>
      {!doc.root && like && (
        <Empty icon={Sprout} title={`A tree like ${like}`}>
          <p>Set its constants in the form. To change its nodes, open the template.</p>
        </Empty>
      )}
      {!doc.root && !like && (
        <Empty icon={Sprout} title="An empty tree">
          <p>
            Pick its root from the palette, or press <kbd>A</kbd> and type.
          </p>
        </Empty>
      )}
    </Graph>
  );
}

function Tabs({ file, doc }: { file: OpenFile; doc?: Doc }) {
  return (
    <>
      <div className="tabs">
        {file.draft.documents.map((other) => (
          <button
            type="button"
            key={other.id}
            aria-current={other === doc}
            ref={other === doc ? keepInSight : undefined}
            onClick={() => goTo({ path: file.path, document: other.id })}
          >
            {isMachine(other) ? <PersonStanding /> : <Network />}
            {nameOf(other, file.path)}
          </button>
        ))}
      </div>
      <button
        type="button"
        className="chip muted"
        title="Add a tree to this file"
        onClick={() => edits.addDocument("name")}
      >
        + tree
      </button>
      <button
        type="button"
        className="chip muted"
        title="Add a state machine to this file"
        onClick={() => edits.addDocument("machine")}
      >
        + machine
      </button>
    </>
  );
}

/** Text that the page cannot draw is shown as it is, whatever was asked for. */
function useMode(file: OpenFile | undefined, doc: Doc | undefined) {
  const mode = useEditor((state) => state.mode);
  if (!file || file.failure || file.draft.removed) return undefined;
  if (mode === "merge" && inConflict(file) && !file.clean.removed) return mode;
  return mode === "source" || file.draft.typed !== undefined || !doc ? "source" : "picture";
}

function Content({ file, doc }: { file: OpenFile; doc?: Doc }) {
  const mode = useMode(file, doc);
  const problems = useProblems(doc);
  const marks = useMemo(() => marksOf(problems), [problems]);
  const text = textOfDraft(file);
  if (mode === "picture" && doc) {
    return isMachine(doc) ? (
      <MachineCanvas key={doc.id} doc={doc} marks={marks} />
    ) : (
      <TreeCanvas key={doc.id} doc={doc} marks={marks} />
    );
  }
  if (mode === "merge" && text !== undefined)
    return <Merge key={text + file.clean.ancestor.revision} file={file} text={text} />;
  if (mode) return <Source key={file.path} file={file} />;
  return (
    <Empty icon={FileWarning} title={file.failure ? "This file cannot be opened" : "This file is to be deleted"}>
      <pre className="scroll">{file.failure}</pre>
    </Empty>
  );
}

function Stage({ file, doc }: { file?: OpenFile; doc?: Doc }) {
  const canGoBack = useEditor((state) => state.trail.length > 0);
  const canUndo = useEditor((state) => state.past.length > 0);
  const canRedo = useEditor((state) => state.future.length > 0);
  const mode = useMode(file, doc);
  const toggleSource = () => useEditor.setState({ mode: mode === "source" ? "picture" : "source" });
  useKeys({
    "mod+z": () => undoOrRedo("undo"),
    "mod+shift+z": () => undoOrRedo("redo"),
    "mod+y": () => undoOrRedo("redo"),
  });
  return (
    <main className="stage">
      <div className="stage-bar">
        {canGoBack && <IconButton icon={ArrowLeft} label="Back to the calling tree" onClick={edits.goBack} />}
        {file && mode && <Tabs file={file} doc={doc} />}
        <span className="grow" />
        <IconButton icon={Undo2} label="Undo" disabled={!canUndo} onClick={() => undoOrRedo("undo")} />
        <IconButton icon={Redo2} label="Redo" disabled={!canRedo} onClick={() => undoOrRedo("redo")} />
        <Button icon={Code} label="YAML" pressed={mode === "source"} disabled={!mode} onClick={toggleSource} />
        <Button
          icon={Save}
          label="Save"
          primary
          disabled={!file || !(isDirty(file) || (isImported(file) && mode))}
          onClick={save}
        />
      </div>
      {file && <Banner file={file} />}
      <LeftOut />
      {file ? (
        <Content file={file} doc={doc} />
      ) : (
        <Empty icon={FolderOpen} title="No file is open">
          <p>Choose one on the left, or start a new one there.</p>
        </Empty>
      )}
      <Problems name={file && doc && nameOf(doc, file.path)} />
    </main>
  );
}

function Inspector({ file, doc }: { file: OpenFile; doc: Doc }) {
  const selected = useEditor((state) => state.selected);
  const home = useHomes().find((other) => other.path === file.path && other.doc === doc);
  const path = pathTo(doc.root, selected);
  const node = path.at(-1);
  const states = statesUnder(doc.fields).map(({ state }) => state);
  const state = states.find(({ key }) => key === selected);
  const problems = useProblems(doc).filter((problem) => problem.node === node?.id && problem.state === state?.key);
  if (!home) return null;
  // A rename must not replace the form, whose next field may have the focus by then.
  if (state)
    return <StateForm key={`${doc.id} ${states.indexOf(state)}`} doc={doc} state={state} problems={problems} />;
  if (node) return <NodeForm key={node.id} home={home} node={node} parent={path.at(-2)} problems={problems} />;
  return <DocForm key={doc.id} home={home} alone={file.draft.documents.length === 1} problems={problems} />;
}

export function Editor() {
  const file = useEditor(fileIn);
  const doc = useEditor(docIn);
  const mode = useMode(file, doc);
  return (
    <>
      <aside className="side left">
        <FileList />
        <Find>{mode === "picture" && doc && !isMachine(doc) && <Palette />}</Find>
      </aside>
      <Stage file={file} doc={doc} />
      <aside className="side right scroll form">
        {mode === "picture" && file && doc && <Inspector file={file} doc={doc} />}
      </aside>
    </>
  );
}
