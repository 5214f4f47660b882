// The chat alone, inside the widget's frame.
import { chatView } from "./chat.js";
import { signedIn } from "./signin.js";

const main = document.querySelector("main");
await signedIn(main);
main.replaceChildren(chatView());
