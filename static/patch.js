// Makes an element read like its fresh copy by changing as little as it can. What stays the same stays in place,
// and so keeps its focus, its scroll, its open folds and whatever was entered in it.
import { isEdited, isTick, shownIn, stillShown, valueOf } from "./fields.js";

const CONTROLS = "form, input, select, textarea, button";
const LANDMARKS = "[id], form[action], a[href]";

export function patch(old, fresh) {
  if (old.nodeType !== Node.ELEMENT_NODE) {
    if (old.data !== fresh.data) old.data = fresh.data;
  } else if (!old.matches("[data-keep], [name=once]")) {
    // A new `once` key would let a double click count twice.
    const entered = isEdited(old) ? valueOf(old) : undefined;
    const [older, newer] = old.matches("form") ? [old, fresh].map(shownIn) : [];
    if (older && newer) newer.value = stillShown(older.value, newer.value, [...old.elements].filter(isEdited));
    patchAttributes(old, fresh);
    patchChildren(old, fresh);
    if (old.matches("select, textarea, input:not([type=file], [type=hidden])")) enter(old, entered, valueOf(fresh));
  }
  return old;
}

function patchAttributes(old, fresh) {
  // Open folds, what a search has hidden and where the focus rests are the reader's doing.
  const isTheReaders = (name) =>
    name === "open" || (name === "hidden" && old.matches("[data-name]")) || (name === "tabindex" && old.matches(":focus"));
  for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
    if (isTheReaders(name) || old.getAttribute(name) === fresh.getAttribute(name)) continue;
    if (fresh.hasAttribute(name)) old.setAttribute(name, fresh.getAttribute(name));
    else old.removeAttribute(name);
  }
}

function patchChildren(old, fresh) {
  const [spare, wanted, twins] = [new Set(old.childNodes), [...fresh.childNodes], new Map()];
  for (const key of [identity, kind]) {
    const waiting = new Map();
    for (const node of spare) waiting.get(key(node))?.push(node) ?? waiting.set(key(node), [node]);
    for (const node of wanted.filter((node) => !twins.has(node))) {
      const twin = waiting.get(key(node))?.shift();
      if (spare.delete(twin)) twins.set(node, twin);
    }
  }
  for (const node of spare) node.remove();
  let place = old.firstChild;
  for (const node of wanted) {
    const child = twins.has(node) ? patch(twins.get(node), node) : document.importNode(node, true);
    // It is the text between elements that gives way, since an element that is moved loses its scroll and focus.
    while (child instanceof Element && child.parentNode && place !== child && !(place instanceof Element)) place = place.nextSibling;
    if (child === place) place = place.nextSibling;
    else old.insertBefore(child, place);
  }
}

// Nodes of a kind may stand in for each other. A control never stands in for one that does something else.
function kind(node) {
  if (node.nodeType !== Node.ELEMENT_NODE) return node.nodeName;
  const names = node.matches(CONTROLS) ? ["id", "action", "hx-post", "name", "type"] : ["id"];
  if (node.matches("button, option, [type=checkbox], [type=radio]")) names.push("value");
  return [node.nodeName, ...names.map((name) => node.getAttribute(name))].join();
}

// A row without an id is known by the first thing in it that has one, or that leads somewhere.
function identity(node) {
  const mark = node.matches?.(LANDMARKS) ? node : node.querySelector?.(LANDMARKS);
  return [kind(node), ...["id", "action", "href"].map((name) => mark?.getAttribute(name))].join();
}

function enter(field, entered, served) {
  const gone = field.matches("select") && ![...field.options].some((option) => option.value === entered);
  const value = entered === undefined || gone ? served : entered;
  if (valueOf(field) !== value) field[isTick(field) ? "checked" : "value"] = value;
}
