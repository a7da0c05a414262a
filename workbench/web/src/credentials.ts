// A token lasts for one run of the server. To get into later runs, the page keeps a key and signs their challenges.
import { get, set } from "idb-keyval";

const printed = new URLSearchParams(location.search).get("token") ?? "";
const slot = `key ${location.pathname} ${printed}`;
const bytesOf = (text: string) => new TextEncoder().encode(text);

export let token = printed;

/** Stores the key in a form that no script can read back. */
export async function keepKey(key: string) {
  const algorithm = { name: "HMAC", hash: "SHA-256" };
  await set(slot, await crypto.subtle.importKey("raw", bytesOf(key), algorithm, false, ["sign"]));
}

/** Works out the token of the run that refused a request, and says whether it could. */
export async function renewToken(refusal: Response): Promise<boolean> {
  const challenge = /challenge="(\w+)"/.exec(refusal.headers.get("WWW-Authenticate") ?? "")?.[1];
  const key = await get<CryptoKey>(slot).catch(() => undefined);
  if (!challenge || !key) return false;
  const signature = new Uint8Array(await crypto.subtle.sign("HMAC", key, bytesOf(challenge)));
  token = Array.from(signature, (byte) => byte.toString(16).padStart(2, "0")).join("");
  return true;
}
