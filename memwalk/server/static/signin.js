// Trades the printed link, or any token, for a token of this device's own.
import { call } from "./api.js";
import { fill, h } from "./dom.js";
import { storage } from "./storage.js";

async function signIn(pasted) {
  const token = pasted.trim().split("#token=").pop();
  storage.token = (await (await call("POST", "tokens", { token })).json()).token;
}

export async function signedIn(container) {
  let problem = "";
  if (location.hash.startsWith("#token=")) {
    const link = location.hash;
    history.replaceState(null, "", "#chat");
    await signIn(link).catch(() => (problem = "That link no longer works."));
  }
  if (storage.token) return;
  const field = h("input.field", { type: "password", required: true, autocomplete: "off", id: "token" });
  const fault = h("p.error", { role: "alert" }, problem);
  await new Promise((resolve) => {
    const onsubmit = (event) => {
      event.preventDefault();
      signIn(field.value).then(resolve, (error) => fill(fault, error.status === 401 ? "That is not a valid link or token." : error.message));
    };
    fill(container, h("form.welcome", { onsubmit },
      h("img", { src: "icon.svg", alt: "", width: 56, height: 56 }),
      h("h1", {}, "Sign in"),
      h("label.muted", { for: "token" }, "Paste the link that “memwalk serve” printed, or a token."),
      field, h("button.pill.primary", {}, "Sign in"), fault));
  });
}
