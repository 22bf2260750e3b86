// A form with `data-action` calls that capability. Any other form is left to the browser.
import { showConfirmation, showRefusal } from "./confirmations.js";
import { sendingDraft } from "./drafts.js";
import { focusOn } from "./place.js";
import { base, isOffline } from "./stream.js";
import { refresh } from "./updates.js";

const PATIENCE = 30_000;
const IME_KEY = 229; // Safari ends a composition before it reports the Enter that ended it.

function argumentOf(field) {
  if (field.type === "checkbox") return field.checked;
  if (field.type === "select-multiple") return [...field.selectedOptions].map((option) => option.value);
  if (!("list" in field.dataset)) return field.value;
  return field.value.split(field.type === "textarea" ? "\n" : /\s+/).map((item) => item.trim()).filter(Boolean);
}

function argumentsOf(form, submitter) {
  const counts = (field) =>
    field.name &&
    !field.disabled &&
    (field.type !== "submit" || field === submitter) &&
    (field.type !== "radio" || field.checked) &&
    !("optional" in field.dataset && !field.value.trim());
  return Object.fromEntries([...form.elements].filter(counts).map((field) => [field.name, argumentOf(field)]));
}

async function call(name, fields) {
  if (isOffline()) return { error: "Not sent: the server does not answer. Send it again once the page is live." };
  try {
    const reply = await fetch(`${base}/cockpit/do/${name}`, {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify(fields),
      signal: AbortSignal.timeout(PATIENCE),
    });
    if (reply.status === 500) return { error: "The server failed at this; `majordomus doctor` shows why." };
    const answer = await reply.json();
    return reply.ok ? answer : { error: answer.error ?? "The server cannot read this; load the page again." };
  } catch {
    return { error: "The server gave no answer. See whether this was done before you send it again." };
  }
}

function finish(form) {
  form.reset();
  const fold = form.closest("details");
  const hadFocus = form.contains(document.activeElement);
  if (!fold) return;
  fold.open = false;
  if (hadFocus) focusOn(fold.querySelector("summary"));
}

async function send(form, submitter) {
  const output = form.querySelector("output");
  output.textContent = "";
  form.setAttribute("aria-busy", "true"); // Disabling its button would drop the focus.
  const answer = await call(form.dataset.action, argumentsOf(form, submitter));
  if (answer.error) {
    form.removeAttribute("aria-busy");
    if (form.isConnected) output.textContent = answer.error;
    else showRefusal(answer.error);
    return false;
  }
  setTimeout(() => form.removeAttribute("aria-busy"), 500); // The reply can beat a double click's second half.
  showConfirmation(answer);
  finish(form);
  refresh();
  return true;
}

addEventListener("submit", (event) => {
  const form = event.target;
  if (!form.dataset.action) return;
  event.preventDefault();
  if (!form.hasAttribute("aria-busy")) sendingDraft(form, () => send(form, event.submitter));
});

addEventListener("keydown", (event) => {
  const sends = event.key === "Enter" && !event.shiftKey && event.target.matches("textarea[data-enter-sends]");
  if (!sends || event.isComposing || event.keyCode === IME_KEY) return;
  event.preventDefault();
  if (!event.target.form.hasAttribute("aria-busy")) event.target.form.requestSubmit();
});
