// A field's value, and whether it is still the one that the server gave.
export const isField = (node) => node.matches("input:not([type=hidden]), textarea, select");
export const isTouched = (field) => !same(valueOf(field), defaultOf(field));

const isTicked = (field) => field.type === "checkbox" || field.type === "radio";
const same = (one, other) => JSON.stringify(one) === JSON.stringify(other);

export function valueOf(field) {
  if (field.options) return [...field.selectedOptions].map((option) => option.value);
  return isTicked(field) ? field.checked : field.value;
}

function defaultOf(field) {
  if (!field.options) return isTicked(field) ? field.defaultChecked : field.defaultValue.replace(/\r\n?/g, "\n");
  const options = [...field.options];
  const chosen = options.filter((option) => option.defaultSelected);
  return (chosen.length || field.multiple ? chosen : options.slice(0, 1)).map((option) => option.value);
}

export function setValue(field, value = defaultOf(field)) {
  if (same(valueOf(field), value)) return; // Setting it would move the caret.
  if (field.options) for (const option of field.options) option.selected = value.includes(option.value);
  else field[isTicked(field) ? "checked" : "value"] = value;
}
