// The list of moves, and stepping through it.

/** Variations deeper than this are indented no further. */
const DEEPEST_INDENT = 6;

/** Where each button leads from a node. A puzzle's first position is as far back as they go. */
const STEPS = {
  first: (node) => lineTo(node).findLast((each) => each.isPuzzle) ?? lineTo(node)[0]?.parent,
  back: (node) => !node.isPuzzle && node.parent,
  forward: (node) => node.children[0],
  last: (node) => {
    while (node.children[0]) node = node.children[0];
    return node;
  },
};
const sibling = (by) => (node) => node.parent?.children[node.rank + by];
const STEP_KEYS = { Home: STEPS.first, ArrowLeft: STEPS.back, ArrowRight: STEPS.forward, End: STEPS.last, ArrowUp: sibling(-1), ArrowDown: sibling(1) };

/** Makes the step buttons and the arrow keys lead from `current()` to `goTo`. */
function listenForSteps(current, goTo) {
  const take = (step) => {
    const node = current() && step(current());
    if (node) goTo(node);
    return node;
  };
  for (const [id, step] of Object.entries(STEPS)) byId(id).onclick = () => void take(step);
  document.addEventListener("keydown", (event) => {
    if (!STEP_KEYS[event.key] || isTyping(event) || !current()) return;
    // Up and down still scroll where there is no other variation.
    if (take(STEP_KEYS[event.key]) || !/Up|Down/.test(event.key)) event.preventDefault();
  });
}

/** Cuts a tree into rows: a move of each side, a comment, or an unbroken run of a variation. */
function rowsOf(nodes) {
  const rows = [];
  const start = (kind, depth = 0) => rows.push({ kind, depth, parts: [] });
  const add = (part) => rows.at(-1).parts.push(part);
  const comment = (text, depth) => {
    if (text && depth === 0) start("words");
    if (text) add({ text });
  };
  nodes.forEach((node, at) => {
    const { depth, color, san, mark } = node;
    const glyphs = node.glyphs ? ` ${node.glyphs}` : "";
    if (at > 0 && depth > 0) {
      const isFirst = node.rank > 0 || nodes[at - 1] !== node.parent;
      if (isFirst) start(node.rank > 0 ? "variation opening" : "variation", Math.min(depth, DEEPEST_INDENT));
      comment(node.preface, depth);
      add({ node, text: labelInLine(node, isFirst || node.parent.comment) + glyphs });
    } else if (at > 0) {
      comment(node.preface, depth);
      if (color === "white" || rows.at(-1)?.kind !== "pair") {
        start("pair");
        add({ text: `${node.number}.` });
      }
      add({ node, text: san + (mark ?? "") + glyphs, score: node.eval && scoreText(node.eval) });
    }
    comment(node.comment, depth);
  });
  return rows;
}

class MoveList {
  /** The elements of the rows, by all that is written in them. */
  drawn = new Map();
  buttons = new Map();

  constructor(root, goTo) {
    this.root = root;
    root.onclick = ({ target }) => target.node && goTo(target.node);
    // A move that took the focus would keep its ring while the keys step away from it.
    root.onmousedown = (event) => event.target.node && event.preventDefault();
    new ResizeObserver(() => keepInSight(root, this.current)).observe(root);
  }

  draw(tree, node) {
    this.list(tree);
    this.point(this.buttons.get(node?.aside?.owner ?? node));
  }

  /** Only the rows that differ are made again, so a long game costs little more than a short one. */
  list = onChange((tree) => {
    const [before, rows] = [this.drawn, rowsOf(tree?.nodes ?? [])];
    [this.drawn, this.buttons] = [new Map(), new Map()];
    for (const row of rows) {
      const key = JSON.stringify([row.kind, row.depth, row.parts.map(({ text, score, node }) => [text, score, node?.color])]);
      row.element = before.get(key)?.shift() ?? drawRow(row);
      if (!this.drawn.has(key)) this.drawn.set(key, []);
      this.drawn.get(key).push(row.element);
      row.parts.forEach(({ node }, at) => node && this.buttons.set(node, Object.assign(row.element.children[at], { node })));
    }
    for (const elements of before.values()) elements.forEach((element) => element.remove());
    let next = this.root.firstChild;
    for (const { element } of rows) {
      if (element === next) next = next.nextSibling;
      else this.root.insertBefore(element, next);
    }
  });

  point = onChange((button) => {
    this.current?.removeAttribute("aria-current");
    this.current = button;
    button?.setAttribute("aria-current", "step");
    requestAnimationFrame(() => keepInSight(this.root, this.current));
  });
}

function drawRow({ kind, depth, parts }) {
  const drawPart = ({ node, text, score }) =>
    node ? html("button", { class: `move ${node.color}`, "data-mark": node.mark, "data-score": score, tabindex: -1 }, text) : html("span", {}, text);
  const row = html("div", { class: kind }, ...parts.map(drawPart));
  row.style.setProperty("--depth", depth);
  return row;
}
