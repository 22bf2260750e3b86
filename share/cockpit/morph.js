// Make an element like another by changing only what differs. Nodes that stay keep their focus, selection,
// composition and scroll position.
import { isField, isTouched, setValue, valueOf } from "./fields.js";

// What the person or the script has set, and the server knows nothing of.
const OURS = { DETAILS: ["open"], FORM: ["aria-busy"], TEXTAREA: ["style"] };

export function morph(root, next) {
  const byId = new Map([...root.querySelectorAll("[id]")].map((element) => [idOf(element), element]));
  const scrolled = [...root.querySelectorAll("*")].filter((one) => one.scrollLeft || one.scrollTop);
  const positions = scrolled.map((one) => [one.scrollLeft, one.scrollTop]);
  morphChildren(root, next, byId);
  scrolled.forEach((one, index) => {
    if (!one.scrollLeft && !one.scrollTop) one.scrollTo(...positions[index]); // It has been moved.
  });
}

function morphNode(node, next, byId) {
  if (node.nodeType !== Node.ELEMENT_NODE) {
    if (node.data !== next.data) node.data = next.data;
    return;
  }
  if (node.hasAttribute("data-own") || node.nodeName === "OUTPUT" || node.isEqualNode(next)) return;
  const draft = isField(node) && isTouched(node) ? valueOf(node) : undefined;
  morphAttributes(node, next);
  morphChildren(node, next, byId);
  if (isField(node)) setValue(node, draft);
}

function morphAttributes(element, next) {
  const isResting = (name) => name === "tabindex" && element === document.activeElement;
  const isServers = (name) => !OURS[element.nodeName]?.includes(name) && !isResting(name);
  for (const name of element.getAttributeNames().filter(isServers)) {
    if (!next.hasAttribute(name)) element.removeAttribute(name);
  }
  for (const { name, value } of next.attributes) {
    if (isServers(name) && element.getAttribute(name) !== value) element.setAttribute(name, value);
  }
}

function morphChildren(parent, next, byId) {
  const wanted = [...next.childNodes];
  const { partners, spare } = pair(parent, wanted, byId);
  for (const node of spare) node.remove();

  // Moving a node ends its focus and selection, so the others move around the one that has them.
  const kept = [...partners.values()].filter((node) => node.parentNode === parent);
  const holding = (inner) => kept.find((node) => node.contains(inner));
  const fixed = holding(document.activeElement) ?? holding(getSelection().anchorNode);
  let place = parent.firstChild;
  for (const model of wanted) {
    const node = partners.get(model) ?? document.importNode(model, false);
    if (node === place || node === fixed) place = node.nextSibling;
    else parent.insertBefore(node, place);
  }
  // New nodes are filled in the same way, since they may hold an element that was elsewhere.
  [...parent.childNodes].forEach((node, index) => {
    const model = wanted[index];
    if (partners.has(model)) morphNode(node, model, byId);
    else if (model.querySelector?.("[id]")) morphChildren(node, model, byId);
    else if (model.hasChildNodes()) node.replaceWith(document.importNode(model, true));
  });
}

// Which present node becomes each wanted one. The surest signs are tried first.
function pair(parent, wanted, byId) {
  const spare = new Set(parent.childNodes);
  const partners = new Map();
  const find = (model, fits) => {
    for (const node of spare) if (!idOf(node) && node.nodeName === model.nodeName && fits(node)) return node;
  };
  const sameId = (model) => {
    const node = byId.get(idOf(model));
    if (node?.nodeName === model.nodeName && !node.contains(parent) && byId.delete(idOf(model))) return node;
  };
  const sameContent = (model) => {
    const inner = [...(model.querySelectorAll?.("[id]") ?? [])].map((one) => byId.get(idOf(one))).filter(Boolean);
    return inner.length ? find(model, (node) => inner.some((one) => node.contains(one))) : undefined;
  };
  const equal = (model) => find(model, (node) => node.isEqualNode(model));
  const alike = (model) => find(model, (node) => node.getAttribute?.("name") === model.getAttribute?.("name"));
  for (const sign of [sameId, sameContent, equal, alike]) {
    for (const model of wanted) {
      if (partners.has(model) || Boolean(idOf(model)) !== (sign === sameId)) continue;
      const node = sign(model);
      if (!node) continue;
      partners.set(model, node);
      spare.delete(node);
    }
  }
  return { partners, spare };
}

// In a form with a field named "id", `form.id` is that field.
export const idOf = (node) => node.getAttribute?.("id");
