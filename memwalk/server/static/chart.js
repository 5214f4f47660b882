// A small bar chart.
import { h } from "./dom.js";

const MOST_LABELLED = 13;

export function chartView({ title, bars }) {
  const highest = Math.max(...bars.map(([, value]) => value), 1e-9);
  const columns = bars.map(([label, value]) => {
    const shown = value && (bars.length <= MOST_LABELLED || value === highest);
    const bar = h("div.bar", { title: `${label}: ${value}` }, shown && h("span", {}, value.toLocaleString()));
    bar.style.height = `${(100 * Math.max(value, 0)) / highest}%`;
    return bar;
  });
  const spoken = bars.filter(([, value]) => value).map(([label, value]) => `${label}: ${value}`).join(", ");
  return h("figure.chart", { role: "img", "aria-label": `${title}. ${spoken}` },
    h("div.bars", {}, columns),
    h("figcaption", {}, [bars[0][0], title, bars.at(-1)[0]].map((text) => h("span", {}, text))));
}
