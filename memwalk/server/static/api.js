// Calls the server with this device's token and zone.
import { storage } from "./storage.js";

export const zone = () => Intl.DateTimeFormat().resolvedOptions().timeZone;

export async function call(method, path, { query = {}, json, body, token = storage.token } = {}) {
  const pairs = Object.entries({ zone: zone(), ...query }).flatMap(([key, value]) => [value].flat().map((one) => [key, one]));
  const headers = { Authorization: `Bearer ${token}`, ...(json && { "Content-Type": "application/json" }) };
  const url = `api/${path}?${new URLSearchParams(pairs.filter(([, value]) => value))}`;
  const response = await fetch(url, { method, headers, body: json ? JSON.stringify(json) : body }).catch(() => {
    throw new Error("Memwalk is out of reach.");
  });
  if (response.ok) return response;
  if (response.status === 401 && token === storage.token) signOut();
  const { detail } = await response.json().catch(() => ({}));
  throw Object.assign(new Error(detail ?? `Memwalk answered ${response.status}.`), { status: response.status });
}

export const get = async (path, query) => (await call("GET", path, { query })).json();
export const post = async (path, json) => (await call("POST", path, { json })).json();

// A change whose refusal is an exception.
export async function change(path, json) {
  const reply = await post(path, json);
  if (reply.act === "error") throw new Error(reply.text);
  if (reply.act === "forgot") dispatchEvent(new Event("forgot"));
  return reply;
}

export function signOut() {
  delete storage.token;
  location.reload();
}
