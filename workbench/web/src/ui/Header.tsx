import { Activity, Pencil, StepForward, SunMoon, Users } from "lucide-react";
import { show, useApp } from "../app";
import { useDebug } from "../debug/store";
import { IconButton } from "./controls";
import { useKeys } from "./keys";
import { Shortcuts } from "./Shortcuts";

const views = [
  { view: "edit", label: "Edit", Icon: Pencil, needs: ["folder"] },
  { view: "step", label: "Step", Icon: StepForward, needs: ["folder"] },
  { view: "agent", label: "Agent", Icon: Activity, needs: ["live", "recording"] },
  { view: "crowd", label: "Crowd", Icon: Users, needs: ["live", "recording"] },
] as const;

const page = document.documentElement;
page.style.colorScheme = localStorage.getItem("theme") ?? "";

function toggleTheme() {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  page.style.colorScheme = page.style.colorScheme ? "" : system === "dark" ? "light" : "dark";
  localStorage.setItem("theme", page.style.colorScheme);
}

function GameStatus() {
  const state = useDebug(({ error, stalled, snapshot }) =>
    error || stalled || !snapshot ? "error" : snapshot.paused || snapshot.resting ? "warning" : "success",
  );
  const frame = useDebug(({ snapshot }) => snapshot?.frame ?? 0);
  const paused = useDebug(({ snapshot }) => snapshot?.paused);
  const word = { error: "No answer", warning: paused ? "Paused" : "Not ticking", success: "Live" }[state];
  return (
    <span className="game-status" data-state={state}>
      {word}
      <span className="muted number">frame {frame.toLocaleString("en")}</span>
    </span>
  );
}

export function Header() {
  const { workspace, view: current } = useApp();
  const offered = views.filter(({ needs }) => needs.some((need) => workspace[need]));
  useKeys(Object.fromEntries(offered.map(({ view }, i) => [i + 1, () => show(view)])));
  return (
    <header className="top">
      <div className="brand">
        <img src="logo.svg" alt="" />
        <b>Thicket</b>
        <span className="muted">{workspace.recording ?? workspace.folder}</span>
      </div>
      <nav className="views">
        {offered.map(({ view, label, Icon }) => (
          <button type="button" key={view} aria-current={view === current} onClick={() => show(view)}>
            <Icon />
            {label}
          </button>
        ))}
      </nav>
      <div className="corner">
        {workspace.live && <GameStatus />}
        <Shortcuts />
        <IconButton icon={SunMoon} label="Switch between light and dark" onClick={toggleTheme} />
      </div>
    </header>
  );
}
