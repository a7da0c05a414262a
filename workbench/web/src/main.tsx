import "./styles/index.css";
import { KeyRound } from "lucide-react";
import { createRoot } from "react-dom/client";
import { messageOf, onReconnect, pair } from "./api";
import { loadWorkspace, show, useApp } from "./app";
import { Debugger } from "./debug/Debugger";
import { Lag } from "./debug/Lag";
import { followGame } from "./debug/live";
import { followRecording } from "./debug/recording";
import { Stepper } from "./debug/Stepper";
import { Editor } from "./editor/Editor";
import { save } from "./editor/operations";
import { refresh, startEditor } from "./editor/sync";
import { Empty } from "./ui/controls";
import { Header } from "./ui/Header";
import { useKeys } from "./ui/keys";
import { Offline } from "./ui/Offline";
import { StateIcon } from "./ui/StateIcon";

function App() {
  const { view, toast } = useApp();
  useKeys({ "mod+s": save });
  return (
    <>
      <Header />
      <Offline />
      <Lag />
      <div className="body">
        {view === "edit" ? <Editor /> : view === "step" ? <Stepper /> : <Debugger crowd={view === "crowd"} />}
      </div>
      {toast && (
        <output className="toast">
          <StateIcon state={toast.bad ? "error" : "success"} />
          {toast.text}
        </output>
      )}
    </>
  );
}

async function start() {
  await pair();
  const { live, recording, folder } = await loadWorkspace();
  if (folder) await startEditor();
  if (recording) await followRecording();
  if (live || recording) show("agent");
  if (live) void followGame();
  addEventListener("focus", refresh);
  onReconnect(refresh);
}

const page = createRoot(document.getElementById("app") as HTMLElement);
start().then(
  () => page.render(<App />),
  (error: unknown) =>
    page.render(
      <Empty icon={KeyRound} title="The workbench cannot open">
        <p>{messageOf(error)}</p>
      </Empty>,
    ),
);
