// Choosing a move on the board: by clicks, by dragging, or with the arrow keys and Enter.

class BoardInput {
  offers = [];
  /** The side whose pieces can be picked up, if any. */
  side = null;
  picked = null;

  /** `onMove` gets a move's text and resolves once it is dealt with; `onPick` is told of a picked piece and where it can go. */
  constructor(board, { onMove, onPick }) {
    Object.assign(this, { board, onMove, onPick });
    const root = board.root;
    root.classList.add("live");
    root.onpointerdown = (event) => this.press(event);
    root.onpointermove = (event) => this.drag(event);
    root.onpointerup = (event) => this.release(event);
    root.onpointercancel = () => this.drop();
    // A click does not take the focus, so that the arrow keys go on stepping through the game.
    root.onmousedown = (event) => event.preventDefault();
    root.onkeydown = (event) => this.key(event);
    // Keyboards and screen readers click without a pointer.
    root.onclick = (event) => event.detail === 0 && event.target.dataset.square && this.choose(event.target.dataset.square);
    this.rove("e2");
  }

  /** `offers` is as the server gives it, such as "e2e4 e7e8q e1g1/h1". */
  allow = onChange((side, offers, _position) => {
    const read = ([uci, ...others]) => ({ uci, from: uci.slice(0, 2), to: [uci.slice(2, 4), ...others] });
    Object.assign(this, { side, offers: offers.split(" ").filter(Boolean).map((offer) => read(offer.split("/"))) });
    this.board.light("movable", this.offers.map((offer) => offer.from));
    this.pick(null);
    this.drop();
  });

  targets(from) {
    return [...new Set(this.offers.filter((offer) => offer.from === from).flatMap((offer) => offer.to))];
  }

  pick(square) {
    this.picked = square;
    this.board.light("picked", [square]);
    this.board.light("target", this.targets(square));
  }

  choose(square) {
    const [held, symbol] = [this.picked, square].map((name) => this.board.pieces.get(name)?.symbol);
    const isOwn = symbol && colorOf(symbol) === this.side;
    if (this.picked === square) {
      this.pick(null);
    } else if (this.picked && (!isOwn || this.targets(this.picked).includes(square))) {
      this.move(this.picked, square);
    } else if (isOwn) {
      // King and then rook may be meant as castling, and the rules will say what prevents it.
      if (/KR11|kr88/.test(held + symbol + this.picked?.[1] + square[1])) this.onMove(this.picked + square);
      this.pick(square);
      this.onPick(`${nameOf(symbol)} on ${square}`, this.targets(square));
    } else if (symbol) {
      // Not a move, but the rules will say why this piece cannot be played.
      this.onMove(square + square);
    }
  }

  async move(from, to) {
    this.pick(null);
    const fits = this.offers.filter((offer) => offer.from === from && offer.to.includes(to));
    const text = fits.length > 1 ? await this.askPromotion(from + to) : (fits[0]?.uci ?? from + to);
    // A move on offer will be accepted, so the piece need not wait for the server.
    const piece = this.board.pieces.get(from);
    if (text && piece && fits.length > 0) this.board.put(piece.node, this.board.place(fits[0].to[0]));
    if (text) await this.onMove(text);
    if (!this.held) this.drop();
  }

  askPromotion(squares) {
    const choice = (role) => {
      const symbol = this.side === "white" ? role : role.toLowerCase();
      return [squares + role.toLowerCase(), [drawPiece(symbol), html("span", { class: "unseen" }, ROLES[role])]];
    };
    return askWhich("Promote to", Object.fromEntries([..."QRBN"].map(choice)));
  }

  /** The pointer's place, in squares from the top left corner. */
  locate(event) {
    const { left, top, width } = this.board.root.getBoundingClientRect();
    return [(8 * (event.clientX - left)) / width, (8 * (event.clientY - top)) / width];
  }

  press(event) {
    const square = event.target.closest(".square")?.dataset.square;
    if (!square || event.button !== 0 || !event.isPrimary) return;
    document.activeElement?.blur();
    const wasPicked = this.picked === square;
    if (!wasPicked) this.choose(square);
    if (this.picked === square) {
      this.held = { node: this.board.pieces.get(square).node, wasPicked };
      this.board.root.setPointerCapture(event.pointerId);
    }
  }

  drag(event) {
    if (!this.held) return;
    this.held.node.classList.add("held");
    this.board.put(this.held.node, this.locate(event).map((value) => Math.min(Math.max(value - 0.5, -0.3), 7.3)));
  }

  release(event) {
    if (!this.held) return;
    const square = this.board.squareAt(...this.locate(event).map(Math.floor));
    if (square && square !== this.picked) {
      this.board.put(this.held.node, this.board.place(square));
      this.held = null;
      this.move(this.picked, square);
    } else {
      if (!square || this.held.wasPicked) this.pick(null);
      this.drop();
    }
  }

  drop() {
    this.held = null;
    this.board.settle();
  }

  /** Makes one square the board's stop for the Tab key. */
  rove(square) {
    for (const [name, node] of this.board.squares) node.tabIndex = name === square ? 0 : -1;
  }

  key(event) {
    if (event.key === "Escape") this.pick(null);
    const step = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key];
    if (!step) return;
    event.preventDefault();
    event.stopPropagation();
    const [x, y] = this.board.place(event.target.dataset.square);
    const square = this.board.squareAt(x + step[0], y + step[1]);
    if (!square) return;
    this.rove(square);
    this.board.squares.get(square).focus();
  }
}
