import { Check, FileSymlink, GitMerge, HardDriveDownload, Trash2, Undo2 } from "lucide-react";
import type { ReactNode } from "react";
import { useApp } from "../app";
import type { Problem } from "../types";
import { Button } from "../ui/controls";
import { inConflict, isDirty, isImported, type OpenFile, useEditor } from "./files";
import { discard, follow, settle } from "./folder";
import { convertedWith, hasNativeCopy, saveFiles } from "./operations";

function Notice({ state, text, children }: { state: Problem["severity"]; text: string; children?: ReactNode }) {
  return (
    <div className="banner" data-state={state} role={state === "error" ? "alert" : undefined}>
      <span className="notice">{text}</span>
      {children}
    </div>
  );
}

function Conflict({ file, files }: { file: OpenFile; files: OpenFile[] }) {
  const merging = useEditor((state) => state.mode === "merge");
  const { path, draft, clean } = file;
  if (clean.removed) {
    const renamed = files.find((other) => !isDirty(other) && other.clean.ancestor.revision === draft.ancestor.revision);
    return (
      <Notice
        state="error"
        text={`${path} was ${renamed ? `renamed to ${renamed.path}` : "deleted or renamed"} on disk.`}
      >
        {renamed && <Button icon={FileSymlink} label="Move the edits there" onClick={() => follow(file, renamed)} />}
        <Button icon={Check} label="Keep it as a new file" onClick={() => settle(file)} />
        <Button icon={Trash2} label="Drop the edits" onClick={() => discard(file)} />
      </Notice>
    );
  }
  return (
    <Notice state="error" text={`${path} ${draft.ancestor.revision ? "has changed on disk" : "exists already"}.`}>
      {!merging && !draft.removed && (
        <Button icon={GitMerge} label="Compare and merge" onClick={() => useEditor.setState({ mode: "merge" })} />
      )}
      <Button icon={HardDriveDownload} label="Load it from disk" onClick={() => discard(file)} />
      {(merging || draft.removed) && <Button icon={Check} label="Keep only mine" onClick={() => settle(file)} />}
    </Notice>
  );
}

export function Banner({ file }: { file: OpenFile }) {
  const warning = useApp((app) => app.workspace.warning);
  const files = Object.values(useEditor((state) => state.files));
  const { path, savePath } = file;
  if (inConflict(file)) return <Conflict file={file} files={files} />;
  if (file.draft.removed) {
    return (
      <Notice state="warning" text={`Saving deletes ${path}.`}>
        <Button icon={Undo2} label="Keep it" onClick={() => discard(file)} />
      </Notice>
    );
  }
  const original = files.find((other) => isImported(other) && other.savePath === savePath && !other.draft.removed);
  if (original && hasNativeCopy(original)) {
    return (
      <Notice state="warning" text={`${original.path} was saved as ${savePath}. The folder cannot bake with both.`}>
        <Button icon={Trash2} label="Delete the original" onClick={() => saveFiles([original.path])} />
      </Notice>
    );
  }
  if (isImported(file)) {
    const others = convertedWith([file]).flatMap((other) => (other.path === path ? [] : other.path));
    const along = others.length > 0 ? `, and converts ${others.join(", ")} too` : "";
    return <Notice state="note" text={`This file is imported. Saving replaces it by a YAML file${along}.`} />;
  }
  return warning && <Notice state="warning" text={warning} />;
}
