// Building elements. Text only ever goes in as text nodes, so no name or comment can become markup.
"use strict";

const byId = (id) => document.getElementById(id);

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node[name] = value;
    else if (value != null) node.setAttribute(name, value);
  }
  node.append(...children);
  return node;
}

const html = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** Leaves equal text alone, so that a screen reader does not say it again. */
function setText(id, text) {
  if (byId(id).textContent !== text) byId(id).textContent = text;
}

/** Shows or hides elements, by id. */
function reveal(wanted) {
  for (const [id, isShown] of Object.entries(wanted)) byId(id).hidden = !isShown;
}

function enable(wanted) {
  for (const [id, isEnabled] of Object.entries(wanted)) byId(id).disabled = !isEnabled;
}

function onClicks(actions) {
  for (const [id, action] of Object.entries(actions)) byId(id).onclick = () => action();
}

/** A function that calls `draw` only when its arguments differ from the last time. */
function onChange(draw) {
  let last = null;
  return (...now) => {
    if (!last || now.some((value, at) => value !== last[at])) draw(...(last = now));
  };
}

/** If one of a box's elements is out of sight, scrolls the box, and not the page, to centre it. */
function keepInSight(box, node) {
  if (!node) return box.scrollTo(0, 0);
  const offset = node.getBoundingClientRect().top - box.getBoundingClientRect().top;
  const room = box.clientHeight - node.offsetHeight;
  if (offset < 0 || offset > room) box.scrollTop += offset - room / 2;
}

const count = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** Whether a key press is meant for a control, or for the browser, and not as a shortcut. */
function isTyping({ ctrlKey, metaKey, altKey, key, target }) {
  if (ctrlKey || metaKey || altKey || document.querySelector("dialog[open]")) return true;
  if (target.matches("select")) return !/Arrow(Left|Right)/.test(key);
  return target.matches("textarea") || (target.matches("input[type=text]") && target.value !== "");
}
