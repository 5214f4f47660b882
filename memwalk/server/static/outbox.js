// Messages wait here until the server has them. Each has an id, so one that is sent twice counts once.
import { post, zone } from "./api.js";
import { storage } from "./storage.js";

const PREFIX = "outbox ";
const RETRY_MILLISECONDS = 4000;
const HOPELESS = [400, 413];

export function waiting() {
  return Object.keys(storage).filter((key) => key.startsWith(PREFIX)).sort().map((key) => JSON.parse(storage[key]));
}

export function enqueue(say) {
  const message = { say, at: new Date().toISOString(), zone: zone() };
  message.id = `${message.at} ${crypto.getRandomValues(new BigUint64Array(1))[0]}`;
  storage[PREFIX + message.id] = JSON.stringify(message);
  return message;
}

// Returns the function that sends all that waits, in order.
export function courier(onReply, onDelay) {
  let busy = false;
  async function flush() {
    if (busy) return;
    busy = true;
    try {
      for (let message; ([message] = waiting()).length; ) {
        const reply = await post("messages", message).catch((error) => {
          if (HOPELESS.includes(error.status)) return { act: "error", text: error.message };
          throw error;
        });
        delete storage[PREFIX + message.id];
        onReply(message, reply);
      }
    } catch {
      waiting().forEach(onDelay);
    } finally {
      busy = false;
    }
  }
  addEventListener("online", flush);
  setInterval(flush, RETRY_MILLISECONDS);
  return flush;
}
