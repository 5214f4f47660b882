// Keeps the page itself, and never a memory, so that it opens and takes messages while the server is out of reach.
const SHELL = [
  "./", "style.css", "icon.svg", "app.js", "api.js", "cards.js", "chart.js", "chat.js", "dom.js", "files.js",
  "names.js", "outbox.js", "replies.js", "review.js", "sections.js", "signin.js",
  "storage.js", "timeline.js", "walk.js",
].map((name) => new URL(name, location).href);

addEventListener("install", (event) => event.waitUntil(caches.open("shell").then((cache) => cache.addAll(SHELL))));

async function freshOrKept(request) {
  const cache = await caches.open("shell");
  try {
    const response = await fetch(request);
    if (!response.ok) throw new Error(response.statusText);
    await cache.put(request, response.clone());
    return response;
  } catch {
    return (await cache.match(request)) ?? Response.error();
  }
}

addEventListener("fetch", (event) => {
  if (SHELL.includes(event.request.url.split("#")[0])) event.respondWith(freshOrKept(event.request));
});
