// Every memory, newest first, with a search.
import { memoryList } from "./cards.js";
import { fill, h, searchBox } from "./dom.js";

export function timelineView() {
  const results = h("div");
  const search = (words) => fill(results, memoryList({ words }, words ? "No entry has those words." : "Nothing yet. Tell me something in the chat, or import a file."));
  search("");
  return [h("h1", {}, "Timeline"), searchBox("Search your memories", search), results];
}
