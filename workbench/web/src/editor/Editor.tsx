import {
  ArrowLeft,
  Code,
  FolderOpen,
  HardDriveDownload,
  Network,
  PersonStanding,
  Redo2,
  Save,
  Sprout,
  Undo2,
} from "lucide-react";
import { useMemo, useState } from "react";
import { complain, useApp } from "../app";
import type { Mark } from "../graph/Card";
import { Graph } from "../graph/Graph";
import { isMachine, nameOf } from "../model/fields";
import { pathTo } from "../model/tree";
import type { Doc, Problem, TreeNode } from "../types";
import { Button, Empty, IconButton } from "../ui/controls";
import { useKeys } from "../ui/keys";
import { DocForm } from "./DocForm";
import * as edits from "./edits";
import { FileList } from "./FileList";
import { docIn, fileIn, isDirty, load, type OpenFile, select, travel, useEditor } from "./files";
import { Machine } from "./Machine";
import { NodeForm } from "./NodeForm";
import { Palette } from "./Palette";
import { Problems, problemsOf } from "./Problems";
import { Source } from "./Source";
import { save } from "./sync";

function marksOf(problems: Problem[] = []) {
  const marks = new Map<string, Mark>();
  for (const { node, severity, message } of problems) {
    if (node && (!marks.has(node) || (severity === "error" && marks.get(node)?.state !== "error"))) {
      marks.set(node, { state: severity, note: message });
    }
  }
  return marks;
}

function openNode(node: TreeNode) {
  if (node.kind === "subtree") void edits.openSubtree(node);
  else document.querySelector<HTMLElement>(".fields input, .fields select")?.focus();
}

function TreeCanvas({ file, doc }: { file: OpenFile; doc: Doc }) {
  const selected = useEditor((state) => state.selected);
  const problems = file.checked?.problems;
  const marks = useMemo(() => marksOf(problems), [problems]);
  useKeys({
    "mod+c": edits.copy,
    "mod+x": edits.cut,
    "mod+v": edits.paste,
    "mod+d": edits.duplicate,
    delete: edits.remove,
    backspace: edits.remove,
    "alt+arrowup": () => edits.shift(-1),
    "alt+arrowdown": () => edits.shift(1),
  });
  return (
    <Graph root={doc.root} marks={marks} selected={selected} onSelect={select} onOpen={openNode} editing={edits}>
      {!doc.root && (
        <Empty icon={Sprout} title="An empty tree">
          <p>
            Pick its root from the palette, or press <kbd>A</kbd> and type.
          </p>
        </Empty>
      )}
    </Graph>
  );
}

function Banner({ file }: { file: OpenFile }) {
  const warning = useApp((app) => app.workspace.warning);
  const imported = file.savePath !== file.path;
  if (file.conflict) {
    return (
      <div className="banner" data-state="error" role="alert">
        <span className="grow">Not saved: {file.conflict}.</span>
        {!imported && (
          <Button icon={HardDriveDownload} label="Load it from disk" onClick={() => load(file.path).catch(complain)} />
        )}
      </div>
    );
  }
  const text = imported ? `Imported from ${file.path}, which stays as it is. Saving writes ${file.savePath}.` : warning;
  return (
    text && (
      <div className="banner" data-state={imported ? "note" : "warning"}>
        {text}
      </div>
    )
  );
}

function Stage({ file, doc }: { file: OpenFile; doc?: Doc }) {
  const canGoBack = useEditor((state) => state.trail.length > 0);
  const [wantsSource, setWantsSource] = useState(file.broken !== undefined);
  const showsSource = wantsSource || file.broken !== undefined || !doc;
  useKeys({ "mod+z": () => travel("undo"), "mod+shift+z": () => travel("redo"), "mod+y": () => travel("redo") });
  return (
    <main className="stage">
      <div className="stage-bar">
        {canGoBack && <IconButton icon={ArrowLeft} label="Back to the calling tree" onClick={edits.goBack} />}
        <div className="tabs">
          {file.draft.documents.map((other, documentIndex) => (
            <button
              type="button"
              key={other.id}
              aria-current={other === doc}
              onClick={() => useEditor.setState({ documentIndex, selected: undefined })}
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
        <span className="grow" />
        <IconButton icon={Undo2} label="Undo" disabled={file.past.length === 0} onClick={() => travel("undo")} />
        <IconButton icon={Redo2} label="Redo" disabled={file.future.length === 0} onClick={() => travel("redo")} />
        <Button icon={Code} label="YAML" pressed={showsSource} onClick={() => setWantsSource(!showsSource)} />
        <Button
          icon={Save}
          label="Save"
          primary
          disabled={!isDirty(file) && file.savePath === file.path}
          onClick={save}
        />
      </div>
      <Banner file={file} />
      {showsSource ? (
        <Source file={file} />
      ) : isMachine(doc) ? (
        <Machine doc={doc} />
      ) : (
        <TreeCanvas key={doc.id} file={file} doc={doc} />
      )}
      <Problems file={file} name={doc ? nameOf(doc, file.path) : ""} />
    </main>
  );
}

function Inspector({ file, doc }: { file: OpenFile; doc: Doc }) {
  const path = pathTo(
    doc.root,
    useEditor((state) => state.selected),
  );
  const node = path.at(-1);
  const problems = problemsOf(file).filter((problem) => problem.document === doc.id && problem.node === node?.id);
  return node ? (
    <NodeForm key={node.id} doc={doc} node={node} parent={path.at(-2)} problems={problems} />
  ) : (
    <DocForm file={file} doc={doc} problems={problems} />
  );
}

export function Editor() {
  const file = useEditor(fileIn);
  const doc = useEditor(docIn);
  return (
    <>
      <aside className="side left">
        <FileList />
        {file && doc && !file.broken && !isMachine(doc) && <Palette treeName={nameOf(doc, file.path)} />}
      </aside>
      {file ? (
        <Stage key={file.path} file={file} doc={doc} />
      ) : (
        <main className="stage">
          <Empty icon={FolderOpen} title="No file is open">
            <p>Choose one on the left, or start a new one there.</p>
          </Empty>
        </main>
      )}
      <aside className="side right scroll">{file && doc && !file.broken && <Inspector file={file} doc={doc} />}</aside>
    </>
  );
}
