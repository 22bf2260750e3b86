// What has been typed and not sent. It lasts as long as the tab.
import { showUnsent } from "./confirmations.js";
import { isField, isTouched, setValue, valueOf } from "./fields.js";
import { idOf } from "./morph.js";
import { base } from "./stream.js";

const STORE = `drafts ${base}`;
const here = location.pathname + location.search;
const restored = new WeakSet();
const sending = new Set();

const load = () => JSON.parse(sessionStorage.getItem(STORE) ?? "{}");
const fieldsOf = (form) => [...form.elements].filter(isField);
const keyOf = (field) => (field.type === "radio" ? `${field.name}=${field.value}` : field.name);

function store(id, draft) {
  sessionStorage.setItem(STORE, JSON.stringify({ ...load(), [id]: draft }));
}

function save(form) {
  const values = fieldsOf(form).filter(isTouched).map((field) => [keyOf(field), valueOf(field)]);
  store(idOf(form), values.length ? { page: here, values: Object.fromEntries(values) } : undefined);
}

function restore(form, { values }) {
  for (const field of fieldsOf(form)) if (keyOf(field) in values) setValue(field, values[keyOf(field)]);
  for (let fold = form.closest("details"); fold; fold = fold.parentElement.closest("details")) fold.open = true;
  restored.add(form);
}

// Put drafts back in their forms, and hand over the text of any whose form has left this page.
export function reconcileDrafts() {
  for (const [id, draft] of Object.entries(load())) {
    const form = document.getElementById(id);
    if (form && !restored.has(form)) restore(form, draft);
    if (form || draft.page !== here || sending.has(id)) continue;
    const text = Object.values(draft.values).filter((value) => typeof value === "string").join("\n");
    if (text.trim()) showUnsent(id, text, () => store(id, undefined));
    else store(id, undefined);
  }
}

// An action may remove its own form before its reply comes. `send` says whether it was accepted.
export async function sendingDraft(form, send) {
  const id = idOf(form);
  sending.add(id);
  const accepted = await send();
  sending.delete(id);
  if (accepted) store(id, undefined);
  reconcileDrafts();
}

addEventListener("input", ({ target: { form } }) => {
  if (!form?.dataset.action) return;
  restored.add(form);
  save(form);
});
reconcileDrafts();
