import { Search as SearchIcon } from "lucide-react";
import { useRef } from "react";
import { useKeys } from "../ui/keys";

interface Props {
  whole: "tree" | "machine";
  query: string;
  onQuery: (query: string) => void;
  found: string[];
  selected?: string;
  onSelect: (id?: string) => void;
}

export function Search({ whole, query, onQuery, found, selected, onSelect }: Props) {
  const input = useRef<HTMLInputElement>(null);
  const focus = () => input.current?.select();
  useKeys({ "mod+f": focus, "/": focus });
  const index = found.indexOf(selected ?? "");
  return (
    <label className="search">
      <SearchIcon />
      <input
        ref={input}
        aria-label={whole === "tree" ? "Find a node" : "Find a state"}
        placeholder={`Find in this ${whole}`}
        value={query}
        onChange={(event) => onQuery(event.target.value)}
        onKeyDown={(event) => {
          if (event.key === "Escape") onQuery("");
          if (event.key !== "Enter" || found.length === 0) return;
          onSelect(found.at(event.shiftKey ? Math.max(index, 0) - 1 : (index + 1) % found.length));
        }}
      />
      {query && <span className="muted">{index < 0 ? found.length : `${index + 1}/${found.length}`}</span>}
    </label>
  );
}
