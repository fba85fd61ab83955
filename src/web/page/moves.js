// The list of moves, and stepping through it.

const label = (move) => `${move.number}${move.color === "white" ? "." : "…"} ${move.san}${move.mark ?? ""}`;

class MoveList {
  /** For each half-move: what it is, its button, and the number before it if it has one. */
  rows = [];
  /** How many half-moves into the game the board is. */
  ply = 0;

  constructor(root, onStep) {
    Object.assign(this, { root, onStep });
    const steps = { first: () => 0, back: () => this.ply - 1, forward: () => this.ply + 1, last: () => Infinity };
    for (const [id, step] of Object.entries(steps)) byId(id).onclick = () => this.go(step());
    document.addEventListener("keydown", (event) => {
      const step = { Home: steps.first, ArrowLeft: steps.back, ArrowRight: steps.forward, End: steps.last }[event.key];
      if (!step || isTyping(event) || !root.offsetParent) return;
      event.preventDefault();
      this.go(step());
    });
  }

  /** Only the rows that differ are made again, so a long game costs no more than a short one. */
  set(moves) {
    const identity = (move) => move.fen + label(move);
    let same = 0;
    while (same < moves.length && this.rows[same]?.identity === identity(moves[same])) same++;
    for (const row of this.rows.splice(same)) row.nodes.forEach((node) => node.remove());
    moves.slice(same).forEach((move) => {
      const ply = this.rows.length + 1;
      const attributes = { class: `move ${move.color}`, "data-mark": move.mark, tabindex: -1, onclick: () => this.go(ply) };
      const nodes = [html("button", attributes, move.san + (move.mark ?? ""))];
      if (move.color === "white" || ply === 1) nodes.unshift(html("span", { class: "number" }, `${move.number}.`));
      this.rows.push({ identity: identity(move), nodes });
      this.root.append(...nodes);
    });
  }

  go(ply) {
    this.ply = Math.min(Math.max(ply, 0), this.rows.length);
    this.current?.removeAttribute("aria-current");
    this.current = this.rows[this.ply - 1]?.nodes.at(-1);
    this.current?.setAttribute("aria-current", "step");
    this.onStep(this.ply);
    this.root.scrollTop = (this.current?.offsetTop ?? 0) - this.root.clientHeight / 2;
  }
}
