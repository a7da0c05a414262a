import { RefreshCw } from "lucide-react";
import { Button } from "../ui/controls";
import { followFolder } from "./commands";
import { useDebug } from "./store";

/** Stands above every view while the game runs something else than the folder holds. */
export function Lag() {
  const behind = useDebug(({ snapshot }) => snapshot?.folder.behind?.join(", "));
  const why = useDebug(({ snapshot }) => snapshot?.folder.why);
  if (!behind && !why) return null;
  return (
    <div className="banner lag" data-state="warning" role="status">
      <span className="wrap">
        <b>
          {why
            ? `The game runs ${behind ? `an older version of ${behind}` : "older trees"}`
            : `The game runs another version of ${behind}`}{" "}
          than the folder holds.
        </b>{" "}
        {why}
      </span>
      {behind && <Button icon={RefreshCw} label="Reload" onClick={followFolder} />}
    </div>
  );
}
