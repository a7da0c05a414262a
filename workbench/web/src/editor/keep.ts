// Keeps the drafts and their history in the browser, and the same in all its tabs.
import { get, set } from "idb-keyval";
import { shallow } from "zustand/shallow";
import { messageOf } from "../api";
import { tell, useApp } from "../app";
import { type EditorState, isDirty, type OpenFile, useEditor } from "./files";

type Kept = Pick<EditorState, "past" | "future" | "tied"> & { key: string; files: OpenFile[] };

const longestRest = 500;
const charactersPerMilli = 300;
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

async function write() {
  const kept = keptOf(useEditor.getState());
  last = kept;
  try {
    await set(kept.key, kept);
    tabs.postMessage(kept.key);
  } catch (error) {
    tell(`This browser cannot keep drafts, so save before you leave: ${messageOf(error)}`, true);
  }
}

/** Copying a large tree after every key would make typing slow. */
function rest() {
  const size = last?.files.reduce((sum, { draft }) => sum + draft.ancestor.text.length, 0) ?? 0;
  return new Promise((resume) => setTimeout(resume, Math.min(longestRest, size / charactersPerMilli)));
}

export async function keep() {
  if (writing) return;
  writing = true;
  // The rest of the command that began this comes first.
  await Promise.resolve();
  while (!isKept(keptOf(useEditor.getState()))) {
    await write();
    await rest();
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

addEventListener("beforeunload", () => writing && void write());

tabs.onmessage = ({ data }) => data === keyOfProject() && restore();
