// A game as linked nodes, each a position with the move that led to it.
//
// The review's lines hang beside the tree. Their nodes have a parent and an `aside`, but no node of
// the tree has them as children.

/** The review's lines, by field. The better line starts before the move, and the others after it. */
const ASIDES = { refutation: "Refutation", continuation: "The point", better: "Better" };

const isMistake = (node) => ["?!", "?", "??"].includes(node?.mark);
const isKnown = (tag) => /[^?.]/.test(tag ?? "");
const label = (move) => `${move.number}${move.color === "white" ? "." : "…"} ${move.san}${move.mark ?? ""}`;
/** In running text, Black's move has a number only where it comes first. */
const labelInLine = (move, isFirst) => (isFirst || move.color === "white" ? label(move) : move.san + (move.mark ?? ""));

/** Links a list of nodes in the order of PGN, each of which has its parent's index. */
function growTree(nodes) {
  for (const node of nodes) {
    const parent = nodes[node.parent];
    const rank = parent ? parent.children.push(node) - 1 : 0;
    Object.assign(node, { rank, depth: (parent?.depth ?? 0) + Math.sign(rank) });
    attach(node, parent);
  }
  const mainLine = nodes.filter((node) => node.depth === 0);
  return { nodes, mainLine, root: nodes[0], end: mainLine.at(-1) };
}

/** Gives a node its parent, and hangs its review's lines beside it. */
function attach(owner, parent) {
  Object.assign(owner, { parent, children: [], ply: parent ? parent.ply + 1 : 0 });
  for (const name in ASIDES) {
    owner[name]?.forEach((node, step, line) => {
      attach(node, line[step - 1] ?? (name === "better" ? parent : owner));
      node.aside = { owner, name, step };
      line[step - 1]?.children.push(node);
    });
  }
  return owner;
}

/** The nodes after the root, down to this one. */
function lineTo(node) {
  const line = [];
  for (; node.parent; node = node.parent) line.push(node);
  return line.reverse();
}

/** Names a node in a way that outlasts its tree. */
function placeOf(node) {
  const { owner = node, name, step } = node.aside ?? {};
  return { path: lineTo(owner).map((each) => each.rank), name, step };
}

/** The node at a place, or the nearest that is left. */
function nodeAt(tree, { path, name, step }) {
  let node = tree.root;
  for (const rank of path) {
    if (!node.children[rank]) return node;
    node = node.children[rank];
  }
  return node[name]?.[step] ?? node;
}

/** The first mistake of the main line after a node, going round at the end. */
function nextMistake(tree, node) {
  const mistakes = tree.mainLine.filter(isMistake);
  const { ply } = lineTo(node.aside?.owner ?? node).findLast((each) => each.depth === 0) ?? tree.root;
  return mistakes.find((each) => each.ply > ply) ?? mistakes[0];
}

/** The arrows and rings that belong to a node's position. */
function shapesOf(node) {
  const arrow = (brush, move) => (move?.squares.length ? [{ brush, squares: move.squares }] : []);
  const [next] = node.children;
  if (node.aside) return arrow(node.aside.name === "refutation" ? "red" : "green", next);
  const choice = next?.better?.length ? [...arrow("yellow", next), ...arrow("green", next.better[0])] : [];
  const reply = [...arrow("red", node.refutation?.[0]), ...arrow("green", node.continuation?.[0])];
  return [...(node.shapes ?? []), ...reply, ...choice];
}

/** What tells a game from others in a list. */
function drawHeading({ White, Black, Event, Date, Result }, ...details) {
  const players = [White, Black].map((name, side) => (isKnown(name) ? name : ["White", "Black"][side])).join(" – ");
  const date = isKnown(Date) ? Date.replaceAll(".??", "") : "";
  return [
    html("b", {}, players),
    html("span", { class: "result" }, Result === "*" ? "" : (Result ?? "").replaceAll("1/2", "½")),
    ...[[Event, date].filter(isKnown).join(" · "), ...details].filter(Boolean).map((text) => html("small", {}, text)),
  ];
}
