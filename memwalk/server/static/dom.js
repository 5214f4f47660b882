// Elements are built from nodes and never from HTML, so that users' words stay text.

export function h(tag, attributes = {}, ...children) {
  const [name, ...classes] = tag.split(".");
  const element = document.createElement(name);
  element.classList.add(...classes);
  for (const [key, value] of Object.entries(attributes)) {
    if (key.startsWith("on")) element.addEventListener(key.slice(2), value);
    else if (value !== false && value != null) element.setAttribute(key, value === true ? "" : value);
  }
  return fill(element, children);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(Boolean));
  return element;
}

export function button(kind, label, onclick, attributes = {}) {
  return h(`button.${kind}`, { type: "button", onclick, ...attributes }, label);
}

// Builds its content when it is first opened.
export function expander(label, build) {
  const content = h("div");
  const ontoggle = async () => content.firstChild || fill(content, await build(content));
  return h("details", { ontoggle }, h("summary", {}, label), content);
}

export function toast(text, ...actions) {
  const note = h("div.toast", { role: "status" });
  document.querySelector(".toast")?.remove();
  document.body.append(note);
  // Screen readers announce only what changes inside a region that is already there.
  setTimeout(() => fill(note, h("span", {}, text), actions));
  setTimeout(() => note.remove(), 9000);
}

export function confirmed(text, yes) {
  const choices = h("form.row", { method: "dialog" },
    h("button.pill", { autofocus: true }, "Keep"), h("button.pill.danger", { value: "yes" }, yes));
  const dialog = h("dialog", { "aria-label": yes }, h("p.lines", {}, text), choices);
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => dialog.addEventListener("close", () => {
    dialog.remove();
    resolve(dialog.returnValue === "yes");
  }));
}

export function searchBox(label, search) {
  let timer;
  const oninput = (event) => {
    clearTimeout(timer);
    timer = setTimeout(() => search(event.target.value), 200);
  };
  return h("input.field", { type: "search", placeholder: label, "aria-label": label, autocomplete: "off", oninput });
}

export function dayName(day) {
  const date = new Date(`${day}T12:00`);
  const year = date.getFullYear() === new Date().getFullYear() ? undefined : "numeric";
  return date.toLocaleDateString(undefined, { day: "numeric", month: "short", year });
}

export const plural = (count, noun) => `${count.toLocaleString()} ${noun}${count === 1 ? "" : "s"}`;

addEventListener("unhandledrejection", (event) => toast(event.reason.message));
