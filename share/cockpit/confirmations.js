// What an action has done. The layout makes #confirmations a live region, so screen readers say each one.
import { onEvent } from "./stream.js";

const region = document.getElementById("confirmations");
const MOST_REMEMBERED = 1000;
const delivered = new Set(); // A delivery can be reported before the reply that names its message.
const awaited = new Map();
const unsent = new Set();

region.setAttribute("aria-atomic", "false"); // A status is otherwise read whole at each change.

function element(name, className, ...children) {
  const made = Object.assign(document.createElement(name), { className });
  made.append(...children);
  return made;
}

function add(className, content, onDismiss) {
  const dismiss = element("button", "plain", "Dismiss");
  const card = element("div", `confirmation ${className}`, element("div", "", ...content), dismiss);
  dismiss.onclick = () => {
    card.remove();
    onDismiss?.();
  };
  region.append(card);
  region.scrollTop = region.scrollHeight;
  return card;
}

function removeOnceRead(card) {
  clearTimeout(card.timer);
  card.timer = setTimeout(() => {
    if (document.hidden || card.matches(":hover, :focus-within")) removeOnceRead(card);
    else card.remove();
  }, 8000 + 60 * card.textContent.length);
}

export function showConfirmation({ said, deliveries }) {
  const lines = deliveries.map(({ id, now, then }) => element("p", "quiet", delivered.has(id) ? then : now));
  const card = add("", [element("p", "text", said), ...lines]);
  removeOnceRead(card);
  deliveries.forEach(({ id, then }, index) => {
    if (delivered.has(id) || lines[index].textContent === then) return;
    awaited.set(id, () => {
      lines[index].textContent = then;
      removeOnceRead(card.isConnected ? card : add("", [element("p", "text", said), lines[index]]));
    });
  });
}

export function showRefusal(text) {
  add("refused", [element("p", "text", text)]);
}

export function showUnsent(key, text, onDismiss) {
  if (unsent.has(key)) return;
  unsent.add(key);
  const copy = element("button", "plain", "Copy");
  copy.dataset.copy = "";
  const why = element("p", "", "What you were writing is not sent, since its form has gone:");
  add("unsent", [why, element("div", "command", element("code", "text", text), copy)], () => {
    unsent.delete(key);
    onDismiss();
  });
}

onEvent(({ type, change, id }) => {
  if (type !== "message" || change !== "delivered") return;
  delivered.add(id);
  if (delivered.size > MOST_REMEMBERED) delivered.delete(delivered.values().next().value);
  awaited.get(id)?.();
  awaited.delete(id);
});
