// Looking back and ahead.
import { get } from "./api.js";
import { h } from "./dom.js";
import { sectionsView } from "./sections.js";

const PERIODS = ["this week", "this month", "last month", "this year", "last year"];

async function panel(kind, period) {
  const { text, sections } = await get(`reviews/${kind}`, { period });
  const opening = text.split("\n")[0];
  return h("section.card.panel", {}, sections.length ? [h("p.headline", { role: "heading", "aria-level": 2 }, opening), sectionsView(sections)] : h("p.muted", {}, opening));
}

export async function reviewView(period = "this month") {
  const link = (name) => `#review/${encodeURIComponent(name)}`;
  const field = h("input.field", { required: true, placeholder: "March, 2024, the Lisbon trip…", "aria-label": "Another period or trip" });
  const onsubmit = (event) => {
    event.preventDefault();
    location.hash = link(field.value);
  };
  return [
    h("h1", {}, "Look back"),
    h("div.row", {}, PERIODS.map((name) => h("a.pill", { href: link(name), "aria-current": name === period && "page" }, name[0].toUpperCase() + name.slice(1)))),
    h("form.inline", { onsubmit }, field, h("button.pill", {}, "Recap")),
    await Promise.all([panel("recap", period), panel("upcoming"), panel("onthisday"), panel("unseen")]),
  ];
}
