// The walk behind an answer, as a picture and as a list.
import { memoryList } from "./cards.js";
import { button, expander, fill, h } from "./dom.js";

const KINDS = { episode: "Episode", fact: "Fact", person: "Person", place: "Place", thing: "Thing", world: "World knowledge", value: "Value" };
const NARROW = 520;

function graphOf(walk) {
  const nodes = new Map();
  const edges = walk.map((edge) => {
    const [source, target] = [edge.from, edge.to].map((label, end) => {
      const [kind, memory] = [edge.kinds[end], edge.memories[end]];
      const id = memory ? `memory ${memory}` : `name ${label.toLowerCase()}`;
      if ((nodes.get(id)?.kind ?? "value") === "value") nodes.set(id, { id, label, kind, memory });
      return id;
    });
    return { ...edge, id: `${source}>${edge.relation}>${target}`, source, target, label: `${edge.relation} ${edge.weight.toFixed(2)}` };
  });
  return { nodes: [...nodes.values()], edges: [...new Map(edges.map((edge) => [edge.id, edge])).values()] };
}

// Each node lies as many steps along as it is from the start, and beside the others that are as far.
function place({ nodes, edges }, width) {
  const depths = new Map();
  for (const { source, target } of edges) {
    if (!depths.has(source)) depths.set(source, depths.has(target) ? depths.get(target) - 1 : 0);
    if (!depths.has(target)) depths.set(target, depths.get(source) + 1);
  }
  const levels = Map.groupBy(nodes, (node) => depths.get(node.id));
  const breadth = Math.max(...[...levels.values()].map((level) => level.length));
  const downward = breadth < 3 && width < Math.max(NARROW, 150 * levels.size);
  const positions = {};
  for (const [depth, level] of levels) {
    level.forEach((node, index) => {
      const aside = index - (level.length - 1) / 2;
      positions[node.id] = downward ? { x: 150 * aside, y: 104 * depth } : { x: 216 * depth, y: 68 * aside };
    });
  }
  return { positions, downward, height: downward ? 104 * levels.size : Math.max(130, 68 * breadth + 30) };
}

function styles(element, downward) {
  const colour = (name) => getComputedStyle(element).getPropertyValue(`--${name}`).trim();
  const text = { label: "data(label)", "font-family": "system-ui, sans-serif", "font-size": 13 };
  const line = { "line-color": colour("muted"), "target-arrow-color": colour("muted"), "source-arrow-color": colour("muted") };
  const beside = downward ? { "text-margin-x": 46 } : { "text-margin-y": -12, "text-rotation": "autorotate" };
  return [
    { selector: "node", style: { ...text, shape: "round-rectangle", width: 120, height: 58, "text-valign": "center", "text-wrap": "wrap", "text-max-width": 114, "border-width": 1.5 } },
    ...Object.keys(KINDS).map((kind) => ({
      selector: `node[kind = "${kind}"]`,
      style: { "background-color": colour(`${kind}-wash`), "border-color": colour(kind), color: colour(kind) },
    })),
    { selector: 'node[kind = "person"]', style: { shape: "ellipse" } },
    { selector: 'node[kind = "place"]', style: { shape: "round-hexagon" } },
    { selector: 'node[kind = "world"]', style: { "border-style": "dashed" } },
    { selector: "edge", style: { ...text, ...line, ...beside, "font-size": 11, color: colour("ink"), width: "mapData(weight, 0, 1, 0.5, 3.5)" } },
    { selector: "edge", style: { "curve-style": "bezier", "target-arrow-shape": "triangle", "arrow-scale": 0.9 } },
    { selector: "edge[?backward]", style: { "target-arrow-shape": "none", "source-arrow-shape": "triangle" } },
    { selector: "edge[?world]", style: { "line-style": "dashed" } },
  ];
}

export async function walkView(walk, container) {
  const { default: cytoscape } = await import("./vendor/cytoscape.js");
  const graph = graphOf(walk);
  const { positions, downward, height } = place(graph, container.clientWidth);
  const canvas = h("div.walk", { "aria-hidden": "true" });
  const detail = h("div", { "aria-live": "polite" });
  const show = (node) => fill(detail, memoryList(
    node.memory ? { id: node.memory } : { name: node.label },
    node.kind === "world" ? `“${node.label}” is world knowledge, not something that you said.` : "No entry is filed under that."));
  const named = (id) => graph.nodes.filter((node) => node.id === id).map((node) => button("link", node.label, () => show(node)));
  const steps = () => h("ol", {}, graph.edges.map((edge) => h("li", {}, named(edge.source), ` ${edge.label}${edge.world ? " (world knowledge)" : ""} `, named(edge.target))));
  const key = h("div.row.key", {}, [...new Set(graph.nodes.map((node) => node.kind))].map((kind) => h(`span.chip.${kind}`, {}, KINDS[kind])));
  canvas.style.height = `${height}px`;
  requestAnimationFrame(() => {
    const picture = cytoscape({
      container: canvas,
      elements: [...graph.nodes, ...graph.edges].map((data) => ({ data })),
      style: styles(canvas, downward),
      layout: { name: "preset", positions, padding: 12 },
      maxZoom: 1,
      // The wheel and a drag go on scrolling the page.
      userZoomingEnabled: false,
      userPanningEnabled: false,
      boxSelectionEnabled: false,
    });
    picture.on("tap", "node", (event) => show(event.target.data()));
    picture.on("resize", () => picture.fit(12));
    canvas.scrollIntoView({ block: "nearest" });
  });
  return [canvas, key, detail, expander("The steps as a list", steps)];
}
