import { useReactFlow } from "@xyflow/react";
import { Maximize, ZoomIn, ZoomOut } from "lucide-react";
import { IconButton } from "../ui/controls";
import { useKeys } from "../ui/keys";

export function ZoomButtons({ noun, showAll }: { noun: string; showAll: () => void }) {
  const flow = useReactFlow();
  useKeys({ f: showAll });
  return (
    <>
      <IconButton icon={ZoomOut} label="Zoom out" onClick={() => flow.zoomOut({ duration: 150 })} />
      <IconButton icon={ZoomIn} label="Zoom in" onClick={() => flow.zoomIn({ duration: 150 })} />
      <IconButton icon={Maximize} label={`Show the whole ${noun}`} onClick={showAll} />
    </>
  );
}
