// One reply in the chat.
import { change } from "./api.js";
import { chips } from "./cards.js";
import { chartView } from "./chart.js";
import { button, dayName, expander, fill, h } from "./dom.js";
import { sectionsView } from "./sections.js";
import { walkView } from "./walk.js";

const QUOTES_SHOWN = 3;
const LONGEST_HEADLINE = 60;

const quote = (item) => h("blockquote", {}, h("span.lines", { dir: "auto" }, item.excerpt), h("cite", {}, `You, ${dayName(item.told)}`));

function quotes(evidence) {
  const rest = evidence.slice(QUOTES_SHOWN);
  return [evidence.slice(0, QUOTES_SHOWN).map(quote), rest.length && expander(`${rest.length} more`, () => rest.map(quote))];
}

export function replyView(reply, send) {
  const { text, act, evidence = [], nearest = [], walk = [], memories = [], choices = [], sections = [] } = reply;
  const view = h(`div.reply.${act}`);
  const words = h("p.lines", {}, sections.length ? text.split("\n")[0] : text);
  words.classList.toggle("headline", sections.length || (reply.confidence && text.length < LONGEST_HEADLINE));
  const undo = async () => fill(view, h("p.muted", {}, (await change("undo", { entry: reply.entry })).text));
  return fill(view,
    words,
    memories.map((memory) => chips(memory, (fixed) => fill(words, fixed.text))),
    sectionsView(sections),
    reply.chart && chartView(reply.chart),
    act !== "confirm" && !sections.length && quotes(evidence),
    nearest.length && expander(`${nearest.length} not counted`, () => nearest.map(quote)),
    walk.length && expander("Show the walk", (container) => walkView(walk, container)),
    choices.length && h("div.row.choices", {}, choices.map((choice) => button("pill", choice, () => send(choice)))),
    reply.entry && button("link", "Undo", undo));
}
