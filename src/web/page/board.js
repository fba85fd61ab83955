// Drawing a position. It knows no rules: it is given a FEN and the squares to light.

const ROLES = { P: "pawn", N: "knight", B: "bishop", R: "rook", Q: "queen", K: "king" };
const FILES = "abcdefgh";

const colorOf = (symbol) => (symbol === symbol.toUpperCase() ? "white" : "black");
const nameOf = (symbol) => `${colorOf(symbol)} ${ROLES[symbol.toUpperCase()]}`;
const drawPiece = (symbol) =>
  svg("svg", { class: `piece ${colorOf(symbol)}`, "aria-hidden": true }, svg("use", { href: `#${symbol.toUpperCase()}` }));

/** The piece letter on each occupied square. */
function placement(fen) {
  const cells = fen.split(" ")[0].replace(/\d/g, (gap) => " ".repeat(gap)).replaceAll("/", "");
  const all = [...cells].map((symbol, at) => [FILES[at % 8] + (8 - (at >> 3)), symbol]);
  return new Map(all.filter(([, symbol]) => symbol !== " "));
}

class Board {
  squares = new Map();
  /** By square: the piece's letter and its element. */
  pieces = new Map();
  arrows = svg("svg", { class: "arrows", viewBox: "0 0 8 8", "aria-hidden": true });

  constructor(root) {
    this.root = root;
    for (let at = 0; at < 64; at++) {
      const name = FILES[at % 8] + (8 - (at >> 3));
      const shade = (at + (at >> 3)) % 2 ? "square dark" : "square";
      this.squares.set(name, html("button", { class: shade, "data-square": name, tabindex: -1 }));
    }
    root.append(...this.squares.values(), this.arrows);
    this.flip(false);
  }

  /** A square's column and row on the screen. */
  place(name) {
    const [file, rank] = [FILES.indexOf(name[0]), name[1] - 1];
    return this.flipped ? [7 - file, rank] : [file, 7 - rank];
  }

  squareAt(x, y) {
    return [...this.squares.keys()].find((name) => this.place(name).join() === [x, y].join());
  }

  put(node, [x, y]) {
    node.style.setProperty("--x", x);
    node.style.setProperty("--y", y);
  }

  flip(flipped) {
    if (flipped === this.flipped) return;
    this.flipped = flipped;
    for (const [name, node] of this.squares) {
      const [x, y] = this.place(name);
      this.put(node, [x, y]);
      node.replaceChildren(
        html("span", { class: "rank" }, x === 0 ? name[1] : ""),
        html("span", { class: "file" }, y === 7 ? name[0] : ""),
      );
    }
    this.settle();
    this.point(this.arrow);
  }

  /** Puts every piece on its square. */
  settle() {
    for (const [name, { node }] of this.pieces) {
      node.classList.remove("held");
      this.put(node, this.place(name));
    }
  }

  /** Shows a position. A piece that has moved keeps its element, and so glides. */
  show({ fen, squares, check }) {
    const wanted = placement(fen);
    const spare = [...this.pieces].filter(([name, piece]) => wanted.get(name) !== piece.symbol);
    for (const [name] of spare) this.pieces.delete(name);
    for (const [name, symbol] of wanted) {
      if (this.pieces.has(name)) continue;
      const at = spare.findIndex(([, piece]) => piece.symbol === symbol);
      const piece = at < 0 ? { symbol, node: this.root.insertBefore(drawPiece(symbol), this.arrows) } : spare.splice(at, 1)[0][1];
      this.pieces.set(name, piece);
    }
    for (const [, piece] of spare) piece.node.remove();
    this.settle();
    for (const [name, node] of this.squares) {
      node.setAttribute("aria-label", wanted.has(name) ? `${name}, ${nameOf(wanted.get(name))}` : name);
    }
    this.light("occupied", [...wanted.keys()]);
    this.light("last", squares);
    this.light("check", [check]);
    this.point(null);
  }

  light(kind, names) {
    for (const [name, node] of this.squares) node.classList.toggle(kind, names.includes(name));
  }

  /** Draws an arrow between two squares, or none. */
  point(squares) {
    this.arrow = squares;
    this.arrows.replaceChildren();
    if (!squares) return;
    const [[x, y], [toX, toY]] = squares.map((name) => this.place(name));
    const tip = Math.max(Math.hypot(toX - x, toY - y), 0.7);
    const degrees = (Math.atan2(toY - y, toX - x) * 180) / Math.PI;
    const d = `M.25 -.09H${tip - 0.4}v-.17L${tip} 0l-.4 .26v-.17H.25z`;
    this.arrows.append(svg("path", { d, transform: `translate(${x + 0.5} ${y + 0.5}) rotate(${degrees})` }));
  }
}
