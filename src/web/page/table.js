// A game in progress. The page holds the record; the server says what it means.

const MILLIS = { move: 2000, hint: 500, bar: 250, leastWait: 300, retry: 1500 };
const UNREACHABLE = "Kouprey is not answering. Start it again with kouprey play; the game is saved.";

const pause = (millis) => new Promise((resolve) => setTimeout(resolve, millis));

async function call(path, body, signal) {
  const options = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body), signal };
  const response = await fetch(`/api/${path}`, options).catch((error) => {
    throw signal?.aborted ? error : new Error(UNREACHABLE);
  });
  if (!response.ok) throw new Error(response.status === 413 ? "That is more than the limit of 1 MB." : await response.text());
  return path === "pgn" ? response.blob() : response.json();
}

class Table {
  board = new Board(byId("board"));
  list = new MoveList(byId("moves"), (ply) => this.step(ply));
  input = new BoardInput(this.board, {
    onMove: (text) => this.move(text),
    onPick: (piece, targets) => (byId("spoken").textContent = `${piece}: ${targets.join(", ") || "no moves"}.`),
  });
  /** Changes to the game are made one at a time, in order. */
  queue = Promise.resolve();
  /** Abandons all searches for the present position; the next one only the bar's. */
  searches = new AbortController();
  barSearch = new AbortController();

  constructor() {
    const buttons = {
      undo: () => this.undo(),
      hint: () => this.hint(),
      flip: () => this.display({ flipped: !this.game.flipped }),
      claim: () => this.change((record) => ({ ...record, ending: "claimed" })),
      resign: () => this.resign(),
      "start-review": () => this.startReview(),
      "copy-fen": () => navigator.clipboard.writeText(this.shown.fen).then(() => this.say("FEN copied."), () => this.say(this.shown.fen)),
      download: () => this.download().catch((error) => this.fail(error)),
    };
    for (const [id, action] of Object.entries(buttons)) byId(id).onclick = action;
    for (const id of ["noEnPassant", "noPromotion"]) {
      byId(id).onchange = ({ target: { checked } }) => this.change((record) => ({ ...record, rules: { ...record.rules, [id]: checked } }));
    }
    for (const id of ["showsBar", "turnsBoard"]) byId(id).onchange = (event) => this.display({ [id]: event.target.checked });
    byId("typing").onsubmit = (event) => {
      event.preventDefault();
      if (byId("typed").value.trim()) this.move(byId("typed").value);
      byId("typed").value = "";
    };
    document.addEventListener("keydown", (event) => this.shortcut(event));
  }

  shortcut(event) {
    if (event.key === "Escape" && !event.target.closest("dialog")) event.target.blur();
    const focus = (node) => () => node.focus();
    const press = (id) => () => byId(id).click();
    const actions = { z: press("undo"), h: press("hint"), f: press("flip"), m: focus(byId("typed")), b: focus(this.board.root.querySelector("[tabindex='0']")) };
    const action = actions[event.key.toLowerCase()];
    // No move starts with a z, so it can undo from the empty box too.
    const isFree = !isTyping(event) || (event.key === "z" && event.target === byId("typed") && !event.target.value);
    if (!action || !this.view || !isFree) return;
    event.preventDefault();
    action();
  }

  /** Shows a game, or with none puts the table away. */
  open(game, message) {
    this.searches.abort();
    Object.assign(this, { game, view: null });
    this.input.allow(null, []);
    if (game) this.change((record) => record, { message });
  }

  get isEnginesTurn() {
    return this.game.engine === this.view.turn && !this.view.result;
  }

  say(message) {
    byId("message").textContent = message;
  }

  fail(error) {
    if (error.name !== "AbortError") this.say(error.message);
  }

  /** Asks the server about an edited record, and perhaps a move after it, then shows the answer. */
  change(edit, { attempt, message = "" } = {}) {
    const game = this.game;
    const apply = async () => {
      const record = game === this.game && edit(game.record);
      if (!record) return this.input.drop();
      const { view, refusal } = await call("game", { record, attempt });
      if (game !== this.game) return;
      if (refusal) {
        this.input.drop();
        return this.say(refusal);
      }
      const updated = attempt ? { ...record, moves: view.moves.map((move) => move.uci), ending: null } : record;
      const isSame = updated === game.record;
      Object.assign(game, { record: updated, status: view.status });
      Object.assign(this, { view, review: null });
      this.say(isSame || saveGame(game) ? message : "This browser will not save the game. Download it to keep it.");
      this.render();
    };
    this.queue = this.queue.then(apply).catch((error) => {
      this.input.drop();
      this.fail(error);
      if (error.message === UNREACHABLE) pause(MILLIS.retry).then(() => game === this.game && this.reconnect());
    });
  }

  /** Looks again until the server is back; one such look at a time. */
  reconnect() {
    if (this.reconnecting) return;
    this.reconnecting = true;
    this.change((record) => record);
    this.queue.then(() => (this.reconnecting = false));
  }

  move(attempt) {
    const check = (record) => {
      if (this.list.ply < record.moves.length) {
        this.list.go(Infinity);
        return this.say("Back at the latest position.");
      }
      return this.isEnginesTurn ? this.say("It is Kouprey's move.") : record;
    };
    if (this.view) this.change(check, { attempt });
  }

  /** Takes back a resignation or claim; or a move, and against the engine its reply as well. */
  undo() {
    const edit = (record) => {
      const byPlayer = this.view.moves.findLastIndex((move) => move.color !== this.game.engine);
      if (record.ending?.match(/Resigned|claimed/)) return { ...record, ending: null };
      return byPlayer >= 0 && { ...record, moves: record.moves.slice(0, byPlayer), comments: record.comments.slice(0, byPlayer), ending: null };
    };
    this.change(edit, { message: this.game.record.ending?.match(/Resigned|claimed/) ? "The game goes on." : "Move undone." });
  }

  async resign() {
    const loser = { white: "black", black: "white" }[this.game.engine] ?? this.view.turn;
    if (await ask(byId("resigning"))) this.change((record) => ({ ...record, ending: `${loser}Resigned` }));
  }

  display(settings) {
    saveGame(Object.assign(this.game, settings));
    this.list.go(this.list.ply);
  }

  render() {
    const { game, view } = this;
    this.searches.abort();
    this.searches = new AbortController();
    const last = view.moves.at(-1);
    byId("spoken").textContent = last ? `${last.color} played ${last.san}.` : "";
    byId("status").textContent = view.status + (this.isEnginesTurn ? " Thinking…" : "");
    byId("undo").disabled = !game.record.ending && view.moves.every((move) => move.color === game.engine);
    byId("claim").hidden = !view.canClaim;
    byId("resign").hidden = byId("typing").hidden = byId("hint").hidden = Boolean(view.result);
    byId("start-review").hidden = !view.result || !last;
    byId("start-review").disabled = false;
    byId("review").hidden = true;
    byId("turning").hidden = Boolean(game.engine);
    for (const [id, checked] of Object.entries({ ...game.record.rules, showsBar: game.showsBar, turnsBoard: game.turnsBoard })) byId(id).checked = checked;
    this.renderHints();
    this.list.set(view.moves);
    this.list.go(Infinity);
    if (this.isEnginesTurn) this.reply();
  }

  renderHints() {
    byId("hint").textContent = `Hint (${this.game.hints})`;
    byId("hint").disabled = this.game.hints === 0 || this.isEnginesTurn || Boolean(this.view.result);
  }

  /** Shows the position after `ply` half-moves. */
  step(ply) {
    const { game, view, board } = this;
    if (!view) return;
    this.shown = view.moves[ply - 1] ?? view.start;
    board.flip(game.flipped !== (game.turnsBoard && view.turn === "black"));
    board.show(this.shown);
    const isLive = ply === view.moves.length && !view.result && !this.isEnginesTurn;
    this.input.allow(isLive ? view.turn : null, isLive ? view.offers : []);
    drawNote(byId("note"), this.review?.moves[ply - 1] ?? { comment: game.record.comments[ply - 1] }, board);
    if (this.review) this.moveCursor(ply);
    // The captures are those of the latest position.
    const [byWhite, byBlack] = ply === view.moves.length ? view.captured : ["", ""];
    this.renderPlayer(board.flipped ? "top" : "bottom", "White", byWhite, view.lead);
    this.renderPlayer(board.flipped ? "bottom" : "top", "Black", byBlack, -view.lead);
    this.renderBar(ply).catch((error) => this.fail(error));
  }

  renderPlayer(edge, side, captured, lead) {
    byId(edge).textContent = playerName(this.game, side);
    const tray = byId(`${edge}-captured`);
    tray.replaceChildren(...[...captured].map(drawPiece), ...(captured && lead > 0 ? [html("span", {}, `+${lead}`)] : []));
    tray.setAttribute("aria-label", `${side} has taken: ${[...captured].map(nameOf).join(", ")}`);
  }

  async renderBar(ply) {
    const { record, showsBar } = this.game;
    this.barSearch.abort();
    this.barSearch = new AbortController();
    byId("bar").hidden = byId("score").hidden = !showsBar;
    byId("bar").classList.toggle("flipped", this.board.flipped);
    if (!showsBar) return;
    const question = { record: { ...record, moves: record.moves.slice(0, ply) }, millis: MILLIS.bar };
    const score = (await call("think", question, this.barSearch.signal)).eval;
    byId("bar").style.setProperty("--share", `${score.chances}%`);
    byId("score").textContent = score.text;
  }

  async reply() {
    const { record, elo, seed } = this.game;
    const { signal } = this.searches;
    try {
      const [{ move }] = await Promise.all([call("think", { record, elo, seed, millis: MILLIS.move }, signal), pause(MILLIS.leastWait)]);
      this.change((now) => now === record && !signal.aborted && record, { attempt: move.uci });
    } catch (error) {
      this.fail(error);
      await pause(MILLIS.retry);
      if (!signal.aborted) this.reply();
    }
  }

  async hint() {
    const { signal } = this.searches;
    byId("hint").disabled = true;
    try {
      const { move } = await call("think", { record: this.game.record, millis: MILLIS.hint }, signal);
      this.list.go(Infinity);
      this.game.hints--;
      saveGame(this.game);
      this.board.point(move.squares);
      this.say(`Hint: ${move.san}.`);
    } catch (error) {
      this.fail(error);
    }
    if (!signal.aborted) this.renderHints();
  }

  async startReview() {
    byId("start-review").disabled = true;
    this.say("Reviewing the game…");
    try {
      this.review = await call("review", this.game.record, this.searches.signal);
    } catch (error) {
      byId("start-review").disabled = false;
      return this.fail(error);
    }
    this.say("Review ready.");
    this.moveCursor = drawReview(byId("review"), this.review, (ply) => this.list.go(ply));
    byId("review").hidden = false;
    byId("start-review").hidden = true;
    this.list.set(this.review.moves);
    this.list.go(this.review.moves.findIndex((move) => move.mark) + 1 || Infinity);
  }

  async download() {
    const href = URL.createObjectURL(await call("pgn", this.game.record));
    html("a", { href, download: `kouprey-${this.game.id}.pgn` }).click();
    URL.revokeObjectURL(href);
  }
}

function playerName(game, side) {
  const name = game.record.tags.find(([tag]) => tag === side)?.[1];
  return name && name !== "?" ? name : side;
}
