// Shows the view that the address names. The chat stays alive behind the others.
import { chatView } from "./chat.js";
import { fill, h } from "./dom.js";
import { filesView } from "./files.js";
import { namesView } from "./names.js";
import { reviewView } from "./review.js";
import { signedIn } from "./signin.js";
import { timelineView } from "./timeline.js";

const VIEWS = { timeline: timelineView, names: namesView, review: reviewView, files: filesView };
const main = document.querySelector("main");

navigator.serviceWorker?.register("sw.js").catch(() => {});
addEventListener("hashchange", () => location.hash.startsWith("#token=") && location.reload());
await signedIn(main);

const chat = chatView();
const column = h("div.column", { tabindex: -1 });
const other = h("div.scroller", {}, column);
fill(main, chat, other);

async function route() {
  const address = location.hash;
  const [name, ...rest] = address.slice(1).split("/").map(decodeURIComponent);
  const view = Object.hasOwn(VIEWS, name) && VIEWS[name];
  for (const link of document.querySelectorAll("nav a")) link.ariaCurrent = link.hash === `#${view ? name : "chat"}` ? "page" : null;
  [chat.hidden, other.hidden] = [Boolean(view), !view];
  fill(column);
  if (view) {
    const content = await view(...rest);
    if (address === location.hash) fill(column, content).focus({ preventScroll: true });
  } else if (matchMedia("(pointer: fine)").matches) chat.querySelector("textarea").focus();
}

addEventListener("hashchange", route);
addEventListener("changed", route);
route();
