import { useConnection } from "../api";

export function Offline() {
  const { online, refused } = useConnection();
  if (online) return null;
  return (
    <div className="banner" data-state="error" role="status">
      {refused
        ? "The server at this address does not know this page. Open the URL that it printed."
        : "The server does not answer. This page reconnects by itself when it is back."}
    </div>
  );
}
