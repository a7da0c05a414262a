// Keeps the drafts and their history in the browser, and the same in all its tabs.
import { get, set } from "idb-keyval";
import { shallow } from "zustand/shallow";
import { messageOf } from "../api";
import { tell, useApp } from "../app";
import { type EditorState, isDirty, type OpenFile, useEditor } from "./files";

type Kept = Pick<EditorState, "past" | "future" | "tied"> & { key: string; files: OpenFile[] };

const tabs = new BroadcastChannel("drafts");

/** Its number changes with the form of a draft. */
const keyOfProject = () => `drafts 1 ${useApp.getState().workspace.project}`;

function keptOf({ files, past, future, tied }: EditorState): Kept {
  const inHistory = new Set([...past, ...future].flatMap((step) => Object.keys(step.drafts)));
  const worthKeeping = Object.values(files).filter((file) => isDirty(file) || inHistory.has(file.path));
  return { key: keyOfProject(), files: worthKeeping, past, future, tied };
}

let last: Kept | undefined;
let writing = false;

const isKept = ({ files, ...rest }: Kept) =>
  shallow(files, last?.files) && shallow({ ...rest, files: last?.files }, last);

export async function keep() {
  if (writing) return;
  writing = true;
  // The rest of the command that began this comes first.
  await Promise.resolve();
  try {
    for (let kept = keptOf(useEditor.getState()); !isKept(kept); kept = keptOf(useEditor.getState())) {
      last = kept;
      await set(kept.key, kept);
      tabs.postMessage(kept.key);
    }
  } catch (error) {
    tell(`This browser cannot keep drafts, so save before you leave: ${messageOf(error)}`, true);
  }
  writing = false;
}

export async function restore() {
  const kept = await get<Kept>(keyOfProject()).catch(() => undefined);
  if (kept) {
    const { past, future, tied } = kept;
    const restored = Object.fromEntries(kept.files.map((file) => [file.path, file]));
    useEditor.setState(({ files }) => ({ files: { ...files, ...restored }, past, future, tied, lastEdit: undefined }));
  }
  last = keptOf(useEditor.getState());
}

tabs.onmessage = ({ data }) => data === keyOfProject() && restore();
