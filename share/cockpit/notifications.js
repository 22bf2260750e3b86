// A browser notification for each thing that comes to need the person, once they have asked for that.
import { base } from "./stream.js";

const STORE = `notified ${base}`;
const DAY = 86_400_000;

const needs = () => [...document.querySelectorAll("[data-need]")];
const permission = () => (isSecureContext && window.Notification ? Notification.permission : "unavailable");

let known = new Set(needs().map((need) => need.id));
let lookedAt = Date.now();

function showButton() {
  const button = document.getElementById("notify");
  if (!button) return;
  button.hidden = ["granted", "unavailable"].includes(permission());
  button.disabled = permission() === "denied";
  if (button.disabled) button.textContent = "Notifications are blocked in this browser";
}

// Another tab has told of it, if it did so since this one last saw the page without it.
function notifyOnce({ id, dataset }, absentAt) {
  const recent = Object.entries(JSON.parse(localStorage.getItem(STORE) ?? "{}")).filter(([, at]) => at > Date.now() - DAY);
  if (recent.some(([told, at]) => told === id && at >= absentAt)) return;
  localStorage.setItem(STORE, JSON.stringify({ ...Object.fromEntries(recent), [id]: Date.now() }));
  const notification = new Notification(document.title, { body: dataset.need, tag: `${id} ${dataset.need}` });
  notification.onclick = () => {
    focus();
    document.getElementById(id)?.scrollIntoView({ block: "center" });
  };
}

// `fetchedAt` is when the page that is now shown was asked for.
export function noticeNeeds(fetchedAt) {
  showButton();
  const [fresh, absentAt] = [needs().filter((need) => !known.has(need.id)), lookedAt];
  [known, lookedAt] = [new Set(needs().map((need) => need.id)), fetchedAt];
  if (permission() !== "granted") return;
  for (const need of fresh) navigator.locks.request(STORE, () => notifyOnce(need, absentAt));
}

addEventListener("click", ({ target }) => target.closest("#notify") && Notification.requestPermission().then(showButton));
showButton();
