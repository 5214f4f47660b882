// <memwalk-chat>. The chat is in a frame, so the host page can read neither the token nor the memories.
(() => {
  const script = document.currentScript;
  const styles = new CSSStyleSheet();
  styles.replaceSync(`
    :host { all: initial !important; display: block !important; height: var(--memwalk-height, 520px) !important; }
    :host([floating]) {
      position: fixed !important; inset: auto 16px 16px auto !important; height: auto !important;
      z-index: 2147483000 !important;
    }
    iframe { box-sizing: border-box; width: 100%; height: 100%; border: 1px solid #8885; border-radius: 16px; }
    :host([floating]) iframe {
      position: absolute; inset: auto 0 60px auto; box-shadow: 0 12px 40px #0004;
      width: min(400px, 100vw - 32px); height: min(600px, 100dvh - 96px);
    }
    button {
      height: 48px; padding: 0 20px; border: 0; border-radius: 24px; cursor: pointer;
      background: #1f6f5c; color: #fff; font: 600 16px system-ui, sans-serif; box-shadow: 0 4px 16px #0004;
    }`);

  class MemwalkChat extends HTMLElement {
    connectedCallback() {
      if (this.shadowRoot) return;
      const root = this.attachShadow({ mode: "open" });
      const frame = Object.assign(document.createElement("iframe"), { title: "Memwalk" });
      const load = () => (frame.src ||= new URL("embed.html", script.src));
      root.adoptedStyleSheets = [styles];
      root.append(frame);
      if (!this.hasAttribute("floating")) return void load();
      const toggle = Object.assign(document.createElement("button"), { textContent: "Memwalk", ariaExpanded: false });
      frame.hidden = true;
      toggle.onclick = () => {
        load();
        frame.hidden = !frame.hidden;
        toggle.ariaExpanded = !frame.hidden;
      };
      root.prepend(toggle);
    }
  }
  if (!customElements.get("memwalk-chat")) customElements.define("memwalk-chat", MemwalkChat);

  const place = () => {
    if (document.querySelector("memwalk-chat")) return;
    const chat = document.createElement("memwalk-chat");
    chat.toggleAttribute("floating");
    document.body.append(chat);
  };
  if (document.readyState === "loading") document.addEventListener("DOMContentLoaded", place);
  else place();
})();
