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

/** Whether a key press is meant for a control, or for the browser, and not as a shortcut. */
const isTyping = (event) =>
  event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input[type=text], textarea, select, dialog *");
