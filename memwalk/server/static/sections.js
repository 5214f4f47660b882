// A recap or list. Each line opens into its entries.
import { memoryList } from "./cards.js";
import { chartView } from "./chart.js";
import { expander, h } from "./dom.js";

const MOST_IDS = 500;

export function sectionsView(sections) {
  const line = ({ text, memories }) => expander(text, () => memoryList({ id: memories.slice(-MOST_IDS) }, "These entries have changed."));
  return sections.map(({ title, chart, lines }) => h("section.part", {}, h("h3", {}, title), chart && chartView(chart), lines.map(line)));
}
