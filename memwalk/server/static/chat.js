// The conversation. It lives in this tab only, so nothing that is forgotten stays in the browser.
import { get, post } from "./api.js";
import { entryCards } from "./cards.js";
import { button, fill, h } from "./dom.js";
import { courier, enqueue, waiting } from "./outbox.js";
import { replyView } from "./replies.js";

const FIRST_STEPS = ["ramen at Kizuki with Jon last night, then we saw Dune", "my bike lock code is 4471", "help"];
const REVIEWS = ["What's coming up?", "Recap this month", "On this day"];
const LONGEST_MESSAGE = 100_000;

export function chatView() {
  const log = h("div.log", { role: "log", "aria-label": "Conversation" });
  const opening = h("div");
  const scroller = h("div.scroller", {}, h("div.column", {}, opening, log));
  const field = h("textarea", { rows: 1, "aria-label": "Message", placeholder: "Tell me, or ask me…", enterkeyhint: "send" });
  const bubbles = new Map();

  function add(element) {
    log.append(element);
    element.scrollIntoView({ block: "nearest" });
    return element;
  }

  function bubble(message) {
    if (!bubbles.has(message.id)) bubbles.set(message.id, add(h("div.mine", {}, h("p.lines", { dir: "auto" }, message.say), h("small"))));
    return bubbles.get(message.id);
  }

  function answered(message, reply) {
    fill(bubble(message).lastChild);
    if (reply.act === "forgot") dispatchEvent(new Event("forgot"));
    if (reply.act === "error") draft([message.say, field.value].filter(Boolean).join("\n"));
    add(replyView(reply, send));
  }

  const flush = courier(answered, (message) => (bubble(message).lastChild.textContent ||= "Not sent yet. It is kept, and goes when Memwalk is back."));

  function send(text) {
    for (const stale of log.querySelectorAll(".choices")) stale.remove();
    bubble(enqueue(text));
    flush();
  }

  function draft(text) {
    field.value = text;
    field.oninput();
    field.focus();
  }

  function submit(event) {
    event.preventDefault();
    if (field.value.length > 2 * LONGEST_MESSAGE) {
      return void add(replyView({ act: "error", text: "That is past the limit of 100,000 characters, so nothing was saved." }));
    }
    if (field.value.trim()) send(field.value);
    draft("");
  }

  field.oninput = () => {
    field.style.height = "auto";
    field.style.height = `${field.scrollHeight}px`;
  };
  field.onkeydown = (event) => {
    if (event.key === "Enter" && !event.shiftKey && !event.isComposing) submit(event);
  };

  async function open() {
    const { empty, reply } = await post("greeting");
    const { memories } = empty ? { memories: [] } : await get("memories", { before: `${tomorrow()}_0_0` });
    fill(opening, h("div.welcome", {},
      h("h1", {}, empty ? "Tell me about your day" : "What happened today?"),
      h("p.muted", {}, empty ? "Use your own words. Ask me later, and I'll answer from what you said. Try:" : "Or ask me about any other day."),
      // An example only fills the field, so that nobody saves an invented memory by accident.
      h("div.row", {}, (empty ? FIRST_STEPS : REVIEWS).map((text) => button("pill", text, () => (empty ? draft : send)(text))))),
      memories.length && [h("h2", {}, "Lately"), entryCards(memories).slice(0, 3).reverse()]);
    if (reply.text) add(replyView(reply, send));
  }

  addEventListener("forgot", () => {
    fill(opening);
    fill(log);
    bubbles.clear();
  });
  waiting().forEach(bubble);
  flush();
  open().catch((error) => fill(opening, h("p.muted", {}, `${error.message} What you write is kept, and sent later.`)));
  const composer = h("form.composer", { onsubmit: submit }, field, h("button.send", { "aria-label": "Send" }, "↑"));
  return h("section.chat", { "aria-label": "Chat" }, scroller, composer);
}

function tomorrow() {
  const day = new Date();
  day.setDate(day.getDate() + 1);
  return day.toLocaleDateString("sv");
}
