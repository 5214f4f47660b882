// A memory: its parts as chips that can be corrected in place, and the user's words.
import { change, get } from "./api.js";
import { button, confirmed, fill, h, toast } from "./dom.js";

const KINDS = { with: "person", who: "person", place: "place", thing: "thing", amount: "amount" };
const ADDABLE = { with: "Person", place: "Place", thing: "Thing", amount: "Amount" };
const STATUSES = { plan: "Planned", not: "Did not happen", wish: "A wish", other: "Someone else's", fact: "Fact", note: "Note" };

export function chips(memory, onChange) {
  const row = h("div.row.chips");

  async function correct(path, fields) {
    const reply = await change(`corrections/${path}`, { memory: memory.id, ...fields });
    memory = reply.memories[0] ?? memory;
    draw().querySelector("button").focus();
    onChange?.(reply);
    offerUndo(reply, () => dispatchEvent(new Event("changed")));
  }

  function edit(chip, fields, save) {
    const cancel = () => {
      form.replaceWith(chip);
      chip.focus();
    };
    const onsubmit = (event) => {
      event.preventDefault();
      const values = fields.map((field) => field.value);
      if (fields.at(-1).value === fields.at(-1).defaultValue) cancel();
      else save(...values);
    };
    const form = h("form.editor", { onsubmit, onkeydown: (event) => event.key === "Escape" && cancel() },
      fields, h("button.link", {}, "Save"), button("link", "Cancel", cancel));
    chip.replaceWith(form);
    fields.at(-1).select();
    fields.at(-1).focus();
  }

  const chip = (kind, text, label, open) => button(`chip.${kind}`, text, (event) => open(event.currentTarget), { "aria-label": label, dir: "auto" });

  function draw() {
    const day = chip("day", memory.when, `Day: ${memory.when}. Change`, (self) =>
      edit(self, [h("input", { type: "date", value: memory.day, required: true, "aria-label": "Day" })], (day) => correct("day", { day })));
    const parts = memory.parts.map(({ role, text }) => chip(KINDS[role] ?? "plain", text, `${text}. Change`, (self) =>
      edit(self, [h("input", { value: text, "aria-label": "Correction; leave empty to remove" })], (value) => correct("part", { role, old: text, new: value }))));
    const roles = () => h("select", { "aria-label": "Kind" }, Object.entries(ADDABLE).map(([value, name]) => h("option", { value }, name)));
    const add = chip("add", "+", "Add a person, place, thing or amount", (self) =>
      edit(self, [roles(), h("input", { "aria-label": "What to add" })], (role, value) => correct("part", { role, new: value })));
    return fill(row, day, memory.status !== "note" && [parts, add], h("small.muted", {}, STATUSES[memory.status]));
  }
  return draw();
}

export function offerUndo(reply, then) {
  const undo = async () => {
    toast((await change("undo", { entry: reply.entry })).text);
    then();
  };
  toast(reply.text, button("link", "Undo", undo));
}

// Quotes what would go, and asks.
export async function forget(chosen) {
  const { text } = await change("forget", chosen);
  if (!(await confirmed(text.slice(0, text.lastIndexOf("\n")), "Forget"))) return false;
  toast((await change("forget", { ...chosen, confirm: true })).text);
  dispatchEvent(new Event("changed"));
  return true;
}

// The neighbouring memories of one entry: its words, then a row of chips for each.
function entryCard(memories) {
  const understood = memories.filter(({ status }) => status !== "note");
  const shown = understood.length ? understood : memories.slice(0, 1);
  const isWhole = memories.every(({ excerpt }) => excerpt === memories[0].excerpt);
  const remove = (chosen, label, element) => button("link.quiet", label, async () => {
    if (await forget({ memories: chosen.map(({ id }) => id) })) element().remove();
  }, { "aria-label": `Forget: ${chosen.map(({ summary }) => summary).join("; ")}` });
  const card = h("article.card", {},
    h("header", {},
      h("p.lines", { dir: "auto" }, isWhole ? memories[0].excerpt : memories.map(({ words }) => words).join("\n")),
      remove(memories, "Forget", () => card)),
    shown.map((memory) => h("header", {}, chips(memory), shown.length > 1 && remove([memory], "✕", () => card))),
    memories[0].source && h("small.muted", {}, `From ${memories[0].source}`));
  return card;
}

export function entryCards(memories) {
  return [...Map.groupBy(memories, ({ entry }) => entry).values()].map((group) => entryCard(group.sort((a, b) => a.id - b.id)));
}

function monthOf({ day }) {
  return day ? new Date(`${day}T12:00`).toLocaleDateString(undefined, { month: "long", year: "numeric" }) : "Undated";
}

// The memories that a query finds, a page at a time, under the names of their months.
export function memoryList(query, nothing) {
  const list = h("div.list");
  let month;
  async function load(before) {
    const page = await get("memories", { ...query, before });
    for (const [name, memories] of Map.groupBy(page.memories, monthOf)) {
      if (name !== month && !query.id) list.append(h("h2", {}, (month = name)));
      list.append(...entryCards(memories));
    }
    if (!list.firstChild) fill(list, h("p.muted", {}, nothing));
    if (!page.next) return;
    const more = button("pill.more", "Show earlier", async () => {
      const last = more.previousSibling;
      more.remove();
      await load(page.next).catch((error) => (list.append(more), Promise.reject(error)));
      [...last.querySelectorAll("button")].at(-1).focus({ preventScroll: true });
    });
    list.append(more);
  }
  load();
  return list;
}
