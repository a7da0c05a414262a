import { CircleDot, Pause, Play, StepForward } from "lucide-react";
import { Button } from "../ui/controls";
import { useKeys } from "../ui/keys";
import { control } from "./commands";

interface Props {
  paused: boolean;
  /** Whether the selected node has a breakpoint. Undefined while none is selected. */
  breaks?: boolean;
  onBreak: () => void;
}

export function Transport({ paused, breaks, onBreak }: Props) {
  const togglePause = () => control(paused ? "resume" : "pause");
  useKeys({ p: togglePause, t: () => control("step"), b: onBreak });
  return (
    <>
      <Button icon={CircleDot} label="Break" disabled={breaks === undefined} pressed={!!breaks} onClick={onBreak} />
      <Button icon={StepForward} label="Next frame" onClick={() => control("step")} />
      <Button icon={paused ? Play : Pause} label={paused ? "Resume" : "Pause"} primary={paused} onClick={togglePause} />
    </>
  );
}
