import { FileInput, FilePlus2, FileText } from "lucide-react";
import { useState } from "react";
import { complain, useApp } from "../app";
import { IconButton, Section } from "../ui/controls";
import { createFile, isDirty, open, useEditor } from "./files";

export function FileList() {
  const onDisk = useApp((app) => app.workspace.files);
  const { files, path: current } = useEditor();
  const [naming, setNaming] = useState(false);
  const unsaved = Object.keys(files).filter((path) => !onDisk.some((file) => file.path === path));
  const entries = [...onDisk, ...unsaved.map((path) => ({ path, native: true }))];
  return (
    <Section title="Files" action={<IconButton icon={FilePlus2} label="New file" onClick={() => setNaming(true)} />}>
      {naming && (
        <input
          ref={(input) => input?.focus()}
          aria-label="Name of the new file"
          placeholder="name, then Enter"
          onBlur={() => setNaming(false)}
          onKeyDown={({ key, currentTarget: input }) => {
            if (key === "Enter" && input.value.trim()) createFile(input.value.trim());
            if (key === "Enter" || key === "Escape") input.blur();
          }}
        />
      )}
      <div className="rows files">
        {entries.map(({ path, native }) => {
          const file = files[path];
          return (
            <button
              type="button"
              key={path}
              className="row"
              title={path}
              aria-current={path === current}
              onClick={() => open(path).catch(complain)}
            >
              {native ? <FileText /> : <FileInput />}
              <span className="grow">{path}</span>
              {file && isDirty(file) && <span className="unsaved" title="Not saved" />}
            </button>
          );
        })}
      </div>
    </Section>
  );
}
