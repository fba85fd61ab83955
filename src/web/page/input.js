// Choosing a move on the board: by clicks, by dragging, or with the arrow keys and Enter.

class BoardInput {
  offers = [];
  /** The side whose pieces can be picked up, if any. */
  side = null;
  picked = null;

  /** `onMove` gets a move's text; `onPick` is told of a picked piece and where it can go. */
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

  allow(side, offers) {
    Object.assign(this, { side, offers, held: null });
    this.board.light("movable", offers.map((offer) => offer.from));
    this.pick(null);
  }

  targets(from) {
    return [...new Set(this.offers.filter((offer) => offer.from === from).flatMap((offer) => offer.to))];
  }

  pick(square) {
    this.picked = square;
    this.board.light("picked", [square]);
    this.board.light("target", this.targets(square));
  }

  choose(square) {
    const symbol = this.board.pieces.get(square)?.symbol;
    const isOwn = symbol && colorOf(symbol) === this.side;
    if (this.picked === square) {
      this.pick(null);
    } else if (this.picked && (!isOwn || this.targets(this.picked).includes(square))) {
      this.move(this.picked, square);
    } else if (isOwn) {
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
    const text = fits.length > 1 ? await this.askPromotion(fits) : (fits[0]?.uci ?? from + to);
    if (!text) return this.drop();
    // A move on offer will be accepted, so the piece need not wait for the server.
    if (fits.length > 0) this.board.put(this.board.pieces.get(from).node, this.board.place(fits[0].to[0]));
    this.onMove(text);
  }

  askPromotion(offers) {
    const dialog = byId("promotion");
    const choice = (role) => {
      const value = offers.find((offer) => offer.promotion === role).uci;
      return html("button", { class: "key", value, "aria-label": ROLES[role] }, drawPiece(this.side === "white" ? role : role.toLowerCase()));
    };
    dialog.querySelector("form").replaceChildren(...[..."QRBN"].map(choice));
    return ask(dialog);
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

/** Opens a dialog, and gives the value of the button that closes it, or "". */
function ask(dialog) {
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => (dialog.onclose = () => resolve(dialog.returnValue)));
}
