// People, places and things, and a page for each.
import { change, get } from "./api.js";
import { entryCards, forget, memoryList, offerUndo } from "./cards.js";
import { button, expander, fill, h, plural, searchBox } from "./dom.js";

const KINDS = { people: "person", places: "place", things: "thing" };

function listView(kind) {
  const tiles = h("div.tiles");
  const tile = ({ name, mentions }) => h("a.tile", { href: `#names/${kind}/${encodeURIComponent(name)}` },
    h(`span.initial.${KINDS[kind]}`, { "aria-hidden": "true" }, [...name][0].toUpperCase()),
    h("span", {}, h("strong", { dir: "auto" }, name), h("small.muted", {}, plural(mentions, "mention"))));
  let latest;
  async function search(words) {
    const names = await get("names", { kind, words: (latest = words) });
    if (latest === words) fill(tiles, names.length ? names.map(tile) : h("p.muted", {}, `No ${kind} found.`));
  }
  search("");
  const tabs = Object.keys(KINDS).map((other) => h("a.pill", { href: `#names/${other}`, "aria-current": other === kind && "page" }, other[0].toUpperCase() + other.slice(1)));
  return [h("h1", {}, "Names"), h("div.row", {}, tabs), searchBox(`Search ${kind}`, search), tiles];
}

async function mergeForm(kind, name) {
  const redraw = () => dispatchEvent(new Event("changed"));
  const field = h("input.field", { required: true, list: "others", "aria-label": "The other name", placeholder: "The other name" });
  const others = (await get("names", { kind })).filter((other) => other.name !== name);
  const onsubmit = async (event) => {
    event.preventDefault();
    offerUndo(await change("merge", { name, other: field.value }), redraw);
    redraw();
  };
  return h("form.inline", { onsubmit }, field, h("button.pill", {}, "Merge"), h("datalist", { id: "others" }, others.map((other) => h("option", { value: other.name }))));
}

async function profileView(kind, name) {
  const profile = await get("profile", { name });
  const figure = (label, value) => h("div", {}, h("dt.muted", {}, label), h("dd", {}, value));
  const remove = async () => (await forget({ name })) && (location.hash = `#names/${kind}`);
  return [
    h("a.link", { href: `#names/${kind}` }, `← All ${kind}`),
    h("h1", { dir: "auto" }, name),
    h("p.muted", {}, [...profile.also_called.map((other) => `also called ${other}`), ...profile.known].join(" · ")),
    profile.last_seen && h("dl.figures", {}, figure("Last seen", profile.last_seen), figure("First seen", profile.first_seen), figure("In all", plural(profile.days, "day"))),
    expander("Merge or forget", async () => [await mergeForm(kind, name), button("pill.danger", "Forget every memory with this name", remove)]),
    profile.facts.length && [h("h2", {}, "Facts"), entryCards(profile.facts)],
    memoryList({ name }, "No episodes."),
  ];
}

export const namesView = (kind = "people", name) => (name ? profileView(kind, name) : listView(kind));
