import { create } from "zustand";
import { keepKey, renewToken, token } from "./credentials";

const retryMillis = 400;

export class ApiError extends Error {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

interface Connection {
  online: boolean;
  /** A server is there, but it does not know this page. */
  refused: boolean;
  /** The token that the server last took, which changes with each restart. */
  run?: string;
}

export const useConnection = create<Connection>(() => ({ online: true, refused: false }));

/** Calls back whenever the server has been away or has restarted. */
export function onReconnect(listener: () => void) {
  useConnection.subscribe((now, before) => now.online && (!before.online || now.run !== before.run) && listener());
}

let retry = 0;

function lose(refused: boolean) {
  useConnection.setState({ online: false, refused });
  clearTimeout(retry);
  retry = window.setTimeout(() => call("pair").catch(() => {}), retryMillis);
}

async function post(method: string, body: string) {
  const run = token;
  try {
    const headers = { Authorization: `Bearer ${run}`, "Content-Type": "application/json" };
    const response = await fetch(`api/${method}`, { method: "POST", headers, body });
    return { response, run, text: await response.text() };
  } catch {
    lose(false);
    throw new ApiError(0, "The server does not answer.");
  }
}

/** Calls the server, and throws an ApiError that is fit to show. */
export async function call<Answer>(method: string, request: object = {}): Promise<Answer> {
  const body = JSON.stringify(request);
  const first = await post(method, body);
  const renewed = first.response.status === 401 && (await renewToken(first.response));
  const { response, run, text } = renewed ? await post(method, body) : first;
  if (response.status === 401) lose(true);
  else useConnection.setState({ online: true, refused: false, run });
  if (!response.ok) throw new ApiError(response.status, text.trim());
  return JSON.parse(text) as Answer;
}

/** Lets this page into the server's later runs. Browsers allow that only on loopback and over HTTPS. */
export async function pair() {
  if (isSecureContext) await keepKey(await call<string>("pair")).catch(() => {});
}

export const messageOf = (error: unknown) => (error instanceof Error ? error.message : String(error));
