// Drawing a position. It knows no rules: it is given a FEN and the squares to light.

const ROLES = { P: "pawn", N: "knight", B: "bishop", R: "rook", Q: "queen", K: "king" };
const FILES = "abcdefgh";

const colorOf = (symbol) => (symbol === symbol.toUpperCase() ? "white" : "black");
const nameOf = (symbol) => `${colorOf(symbol)} ${ROLES[symbol.toUpperCase()]}`;
const drawPiece = (symbol) =>
  svg("svg", { class: `piece ${colorOf(symbol)}`, "aria-hidden": true }, svg("use", { href: `#${symbol.toUpperCase()}` }));

/** The piece letter on each occupied square. The FEN may be half typed. */
function placement(fen) {
  const ranks = fen.trim().split(" ")[0].replace(/\d/g, (gap) => " ".repeat(gap)).split("/").slice(0, 8);
  const all = ranks.flatMap((rank, row) => [...rank].slice(0, 8).map((symbol, file) => [FILES[file] + (8 - row), symbol]));
  return new Map(all.filter(([, symbol]) => symbol.toUpperCase() in ROLES));
}

class Board {
  squares = new Map();
  /** By square: the piece's letter and its element. */
  pieces = new Map();
  arrows = svg("svg", { class: "arrows", viewBox: "0 0 8 8", "aria-hidden": true });
  badge = html("span", { class: "badge", "aria-hidden": true });

  constructor(root) {
    this.root = root;
    for (let at = 0; at < 64; at++) {
      const name = FILES[at % 8] + (8 - (at >> 3));
      const shade = (at + (at >> 3)) % 2 ? "square dark" : "square";
      this.squares.set(name, html("button", { class: shade, "data-square": name, tabindex: -1 }));
    }
    root.append(...this.squares.values(), this.arrows, this.badge);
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

  /** Draws a node's position, or with none an empty board, and shapes over it. */
  draw(node, flipped, shapes = []) {
    this.flip(flipped);
    this.show(node?.fen ?? "", String(node?.squares ?? ""), node?.check);
    this.decorate(JSON.stringify(shapes), node?.squares?.[1] && node.mark, node?.squares?.[1], flipped);
  }

  /** Draws the shapes, and a move's mark on the square where it ended. */
  decorate = onChange((shapes, mark, square) => {
    // Of two shapes on the same squares, the first is drawn.
    const distinct = new Map(JSON.parse(shapes).reverse().map((shape) => [String(shape.squares), shape]));
    this.arrows.replaceChildren(...[...distinct.values()].map((shape) => this.shape(shape)));
    this.badge.hidden = !mark;
    if (!mark) return;
    this.badge.textContent = this.badge.dataset.mark = mark;
    this.put(this.badge, this.place(square));
  });

  flip = onChange((flipped) => {
    this.flipped = flipped;
    for (const [name, node] of this.squares) {
      const [x, y] = this.place(name);
      this.put(node, [x, y]);
      Object.assign(node.dataset, { rank: x === 0 ? name[1] : "", file: y === 7 ? name[0] : "" });
    }
    this.settle();
  });

  /** Puts every piece on its square. */
  settle() {
    for (const [name, { node }] of this.pieces) {
      node.classList.remove("held");
      this.put(node, this.place(name));
    }
  }

  /** A piece that has moved keeps its element, and so glides. */
  show = onChange((fen, lastMove, check) => {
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
    this.light("last", lastMove.split(","));
    this.light("check", [check]);
  });

  light(kind, names) {
    for (const [name, node] of this.squares) node.classList.toggle(kind, names.includes(name));
  }

  /** An arrow between two squares, or a ring if they are the same. */
  shape({ brush, squares }) {
    const [[x, y], [toX, toY]] = squares.map((name) => this.place(name));
    const names = { class: brush, "data-squares": squares.join("") };
    if (squares[0] === squares[1]) return svg("circle", { ...names, cx: x + 0.5, cy: y + 0.5, r: 0.45 });
    const tip = Math.hypot(toX - x, toY - y);
    const degrees = (Math.atan2(toY - y, toX - x) * 180) / Math.PI;
    const d = `M.25 -.08H${tip - 0.4}v-.16L${tip} 0l-.4 .24v-.16H.25z`;
    return svg("path", { ...names, d, transform: `translate(${x + 0.5} ${y + 0.5}) rotate(${degrees})` });
  }
}
