import { create } from "zustand";
import { call, messageOf } from "./api";
import type { Kind, Workspace } from "./types";

export type View = "edit" | "step" | "agent" | "crowd";

interface AppState {
  workspace: Workspace;
  view: View;
  toast?: { text: string; bad: boolean };
}

export const useApp = create<AppState>(() => ({
  workspace: { folder: "", live: false, kinds: [], leaves: [], files: [] },
  view: "edit",
}));

export const show = (view: View) => useApp.setState({ view });

export const kindOf = (key: string): Kind | undefined =>
  useApp.getState().workspace.kinds.find((kind) => kind.key === key);

export async function loadWorkspace(): Promise<Workspace> {
  const workspace = await call<Workspace>("workspace");
  useApp.setState({ workspace });
  return workspace;
}

let toastTimer = 0;

export function tell(text: string, bad = false) {
  useApp.setState({ toast: { text, bad } });
  clearTimeout(toastTimer);
  toastTimer = window.setTimeout(() => useApp.setState({ toast: undefined }), bad ? 8000 : 3000);
}

export const complain = (error: unknown) => tell(messageOf(error), true);
