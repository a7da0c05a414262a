import { FileInput, FilePlus2, FileText, FileWarning, Pencil, SaveAll, Trash2, X } from "lucide-react";
import { useState } from "react";
import { IconButton, Section } from "../ui/controls";
import { StateIcon } from "../ui/StateIcon";
import { useReport } from "./check";
import { fileIn, inConflict, isDirty, isImported, isListed, type OpenFile, open, useEditor } from "./files";
import { closeFile, createFile } from "./folder";
import { keepInSight, NamePrompt } from "./inputs";
import { deleteFile, renameFile, saveFiles } from "./operations";

function Row({ file, current }: { file: OpenFile; current: boolean }) {
  const { path } = file;
  const faulty = useReport(({ report }) => report?.problems.some((p) => p.file === path && p.severity === "error"));
  const slash = path.lastIndexOf("/");
  const Icon = file.failure ? FileWarning : isImported(file) ? FileInput : FileText;
  return (
    <button
      type="button"
      className="row"
      title={path}
      aria-label={path}
      aria-current={current}
      data-removed={file.draft.removed}
      ref={current ? keepInSight : undefined}
      onClick={() => open(path)}
    >
      <Icon />
      <span className="grow">
        {path.slice(slash + 1)} <span className="muted">{path.slice(0, Math.max(slash, 0))}</span>
      </span>
      {(faulty || inConflict(file)) && <StateIcon state="error" />}
      {isDirty(file) && <span className="unsaved" title="Not saved" />}
    </button>
  );
}

export function FileList() {
  const files = useEditor((state) => state.files);
  const current = useEditor(fileIn);
  const [naming, setNaming] = useState<"new" | "rename">();
  const listed = Object.values(files)
    .filter(isListed)
    .sort((a, b) => a.path.localeCompare(b.path));
  const unsaved = listed.filter(isDirty).map(({ path }) => path);
  const present = current && !current.draft.removed;
  const close = () => setNaming(undefined);
  const actions = (
    <span>
      <IconButton icon={FilePlus2} label="New file" onClick={() => setNaming("new")} />
      <IconButton
        icon={SaveAll}
        label="Save all files"
        disabled={unsaved.length === 0}
        onClick={() => saveFiles(unsaved)}
      />
      <IconButton
        icon={Pencil}
        label="Rename the file"
        disabled={!present || isImported(current) || Boolean(current.failure)}
        onClick={() => setNaming("rename")}
      />
      <IconButton
        icon={Trash2}
        label="Delete the file"
        disabled={!present}
        onClick={() => current && deleteFile(current)}
      />
      <IconButton
        icon={X}
        label="Close the file and drop its edits"
        disabled={!current}
        onClick={() => current && closeFile(current)}
      />
    </span>
  );
  return (
    <Section title="Files" action={actions}>
      {naming === "new" && <NamePrompt label="Name of the new file" onName={createFile} onClose={close} />}
      {naming === "rename" && current && (
        <NamePrompt
          label="New name of the file"
          initial={current.path}
          onName={(name) => renameFile(current, name)}
          onClose={close}
        />
      )}
      <div className="rows files">
        {listed.map((file) => (
          <Row key={file.path} file={file} current={file === current} />
        ))}
      </div>
    </Section>
  );
}
