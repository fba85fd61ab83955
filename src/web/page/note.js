// The note on a move: its score and clock, what the review says of it, and its comment.

function scoreText({ mate, cp, text }) {
  if (mate === 0) return "checkmate";
  return cp > 0 ? `+${text}` : text;
}

class Note {
  buttons = new Map();

  constructor(root, goTo) {
    Object.assign(this, { root, goTo });
  }

  /** Within one of a move's lines, the note is still that move's. */
  draw(node) {
    this.write(node?.aside?.owner ?? node);
    for (const [each, button] of this.buttons) button.ariaCurrent = each === node && node.aside ? "step" : null;
  }

  write = onChange((node) => {
    this.buttons = new Map();
    const parts = [node?.san && this.heading(node), ...Object.keys(ASIDES).map((name) => this.line(node, name))];
    const comment = [node?.preface, node?.comment].filter(Boolean).join(" ");
    this.root.replaceChildren(...[...parts, comment && html("p", { class: "words" }, comment)].filter(Boolean));
    // Scrolling at once would lay the page out before the rest of it is drawn.
    requestAnimationFrame(() => (this.root.scrollTop = 0));
  });

  button(node, text) {
    this.buttons.set(node, html("button", { class: "move", "data-mark": node.mark, onclick: () => this.goTo(node) }, text));
    return this.buttons.get(node);
  }

  heading(node) {
    const score = node.end ?? node.eval;
    const facts = [score && html("span", { class: "score" }, scoreText(score)), node.clock && html("span", { class: "clock" }, `${node.clock} left`)];
    return html("p", {}, this.button(node, label(node)), ...facts.filter(Boolean), node.reason ? ` ${capital(node.reason)}.` : "");
  }

  line(node, name) {
    const moves = (node?.[name] ?? []).map((move, step) => this.button(move, labelInLine(move, step === 0)));
    return moves.length > 0 && html("p", { class: name }, `${ASIDES[name]}: `, ...moves);
  }
}
