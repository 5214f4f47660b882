// Importing by drag and drop, undoing an import, and exporting.
import { call, get, signOut } from "./api.js";
import { button, confirmed, dayName, expander, fill, h } from "./dom.js";

const EXPORTS = { jsonl: ["Everything", "jsonl"], markdown: ["Markdown", "md"], csv: ["CSV", "csv"], graphml: ["GraphML", "graphml"] };

async function* steps(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  for (let rest = "", chunk; !(chunk = await reader.read()).done; ) {
    const lines = (rest + chunk.value).split("\n");
    rest = lines.pop();
    yield* lines.map((line) => JSON.parse(line));
  }
}

async function upload(file, card, query) {
  const bar = h("progress", { "aria-label": `Importing ${file.name}` });
  const show = (...content) => fill(card, h("strong", {}, file.name), content);
  const again = (label, options) => button("pill", label, () => upload(file, card, { ...query, ...options }));
  let last = { error: "The import was cut off. What came in stays; drop the file again to go on." };
  show(bar);
  try {
    for await (const step of steps(await call("POST", "imports", { query: { name: file.name, ...query }, body: file }))) {
      if ("done" in step) Object.assign(bar, { max: step.total || 1, value: step.done });
      else last = step;
    }
  } catch (error) {
    if (error.status) last = { error: error.message };
  }
  const skipped = last.report?.skipped ?? [];
  const needsOrder = [last.error, ...skipped.map((row) => row.reason)].some((reason) => reason?.includes("DMY or MDY"));
  show(
    h(last.error ? "p.error" : "p", {}, last.error ?? last.summary),
    last.report?.preview.map((line) => h("p.muted", {}, line)),
    skipped.length && expander("What was skipped", () => h("ul", {}, skipped.map((row) => h("li", {}, `${row.place}: ${row.reason}`)))),
    h("div.row", {},
      needsOrder && [again("Day first", { date_order: "DMY" }), again("Month first", { date_order: "MDY" })],
      last.report && query.dry_run && again("Import", { dry_run: false })));
  card.dispatchEvent(new Event("imported", { bubbles: true }));
}

// A dropped folder gives its files, under any depth of folders.
async function filesIn(entry) {
  if (entry.isFile) return [await new Promise((resolve, reject) => entry.file(resolve, reject))];
  const [reader, files] = [entry.createReader(), []];
  for (let batch; (batch = await new Promise((resolve, reject) => reader.readEntries(resolve, reject))).length; ) {
    for (const inner of batch.filter(({ name }) => !name.startsWith("."))) files.push(...(await filesIn(inner)));
  }
  return files;
}

async function download(form) {
  const href = URL.createObjectURL(await (await call("GET", `export/${form}`)).blob());
  h("a", { href, download: `memwalk.${EXPORTS[form][1]}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export function filesView() {
  const [reports, earlier] = [h("div", { "aria-live": "polite" }), h("div")];
  const preview = h("input", { type: "checkbox" });

  async function list() {
    const undo = async ({ id, name, entries }) => {
      if (!(await confirmed(`Remove the ${entries} entries that came from ${name}?`, "Remove"))) return;
      await call("DELETE", `imports/${id}`);
      fill(reports);
      list();
    };
    const rows = (await get("imports")).map((one) => h("div.card", {}, h("header", {},
      h("p", {}, h("strong", {}, one.name), h("span.muted", {}, ` · ${one.entries.toLocaleString()} in, on ${dayName(one.at.slice(0, 10))}`)),
      button("link", "Undo", () => undo(one), { "aria-label": `Undo the import of ${one.name}` }))));
    fill(earlier, rows.length && h("h2", {}, "Imports"), rows);
  }

  async function take(files) {
    for (const file of files) await upload(file, reports.appendChild(h("div.card")), { dry_run: preview.checked });
  }

  const picker = h("input.unseen", { type: "file", multiple: true, onchange: () => take([...picker.files]).then(() => (picker.value = "")) });
  const zone = h("label.drop", {
    ondragover: (event) => (event.preventDefault(), zone.classList.add("over")),
    ondragleave: () => zone.classList.remove("over"),
    ondrop: async (event) => {
      event.preventDefault();
      zone.classList.remove("over");
      const dropped = [...event.dataTransfer.items].filter(({ kind }) => kind === "file").map((item) => [item.webkitGetAsEntry(), item.getAsFile()]);
      for (const [entry, file] of dropped) await take(entry?.isDirectory ? await filesIn(entry) : [file]);
    },
  }, picker, h("strong", {}, "Drop files here, or choose them"),
  h("span.muted", {}, "Calendars, Day One, jrnl, Markdown notes, Letterboxd, Goodreads, Strava, Daylio, Google Timeline, contacts or CSV. Zips too."));
  reports.addEventListener("imported", list);
  list();
  return [
    h("h1", {}, "Files"), zone, h("label.option", {}, preview, "Preview first"), reports, earlier,
    h("h2", {}, "Export"), h("div.row", {}, Object.entries(EXPORTS).map(([form, [label]]) => button("pill", label, () => download(form)))),
    h("h2", {}, "This device"), button("pill", "Sign out", () => call("DELETE", "tokens/current").then(signOut)),
  ];
}
