// Setting a position up by hand. It is held as a FEN, which the server judges at the end.

const START_FEN = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";
const EMPTY_FEN = "8/8/8/8/8/8/8/8 w - - 0 1";
const FEN_FIELDS = { pieces: 0, turn: 1, castling: 2, enPassant: 3 };

const setupBoard = new Board(byId("setup-board"));
const editSetup = (changes) => update({ setup: { ...state.setup, ...changes }, message: "" });
const fenField = (name) => state.setup.fen.trim().split(/\s+/)[FEN_FIELDS[name]];

function setFenField(name, value) {
  const fields = Object.assign(EMPTY_FEN.split(" "), state.setup.fen.split(/\s+/).filter(Boolean));
  // A chance to take en passant belongs to the position as it was.
  if (name !== "castling") fields[FEN_FIELDS.enPassant] = "-";
  fields[FEN_FIELDS[name]] = value;
  editSetup({ fen: fields.join(" ") });
}

/** `changed` has the new piece letter, or none, for some squares. */
function setPieces(changed) {
  const pieces = { ...Object.fromEntries(placement(state.setup.fen)), ...changed };
  const rank = (number) => [...FILES].map((file) => pieces[file + number] || " ").join("");
  setFenField("pieces", [..."87654321"].map(rank).join("/").replace(/ +/g, (gap) => gap.length));
}

/** Any piece goes anywhere. With a piece or the eraser in hand, a square takes that. */
class SetupInput extends BoardInput {
  choose(square) {
    const [{ tool }, symbol] = [state.setup, this.board.pieces.get(square)?.symbol];
    if (tool !== "move") setPieces({ [square]: tool !== "erase" && tool !== symbol && tool });
    else if (this.picked && this.picked !== square) this.move(this.picked, square);
    else this.pick(symbol && !this.picked ? square : null);
  }

  move(from, to) {
    this.pick(null);
    setPieces({ [from]: null, [to]: this.board.pieces.get(from)?.symbol });
    this.drop();
  }
}
const setupInput = new SetupInput(setupBoard, {});

function drawTool(value, name, content) {
  const onchange = () => {
    setupInput.pick(null);
    editSetup({ tool: value });
  };
  return html("label", { class: "key" }, html("input", { type: "radio", name: "tool", value, "aria-label": name, onchange }), content);
}
const drawTools = (symbols) => [...symbols].map((symbol) => drawTool(symbol, nameOf(symbol), drawPiece(symbol)));
byId("tools").append(drawTool("move", "Move pieces", "Move"), ...drawTools("KQRBNP"), drawTool("erase", "Erase pieces", "Erase"), ...drawTools("kqrbnp"));

const setupForm = byId("setup-form");
const castlingBoxes = [...setupForm.elements.castling];

followers.push(({ screen, setup, message }) => {
  if (screen !== "setup") return;
  setupBoard.draw({ fen: setup.fen }, setup.flipped);
  if (byId("setup-fen").value !== setup.fen) byId("setup-fen").value = setup.fen;
  setupForm.elements.tool.value = setup.tool;
  setupForm.elements.turn.value = fenField("turn");
  for (const box of castlingBoxes) box.checked = fenField("castling")?.includes(box.value);
  setText("setup-done", newGameForm.elements.opponent.value === "analyse" ? "Analyse" : "Play");
  setText("setup-error", message);
});

for (const radio of setupForm.elements.turn) radio.onchange = () => setFenField("turn", radio.value);
for (const box of castlingBoxes) {
  box.onchange = () => setFenField("castling", castlingBoxes.map((each) => (each.checked ? each.value : "")).join("") || "-");
}
byId("setup-fen").oninput = ({ target }) => editSetup({ fen: target.value });
setupForm.onsubmit = (event) => {
  event.preventDefault();
  // The place of a fault in a FEN that was never typed would say nothing.
  const withoutPlace = (text) => text && capital(text.replace(/^Line \d+, column \d+: (the FEN tag is wrong: )?/i, ""));
  startOnce(async () => {
    const picked = await call("file/0", new TextEncoder().encode(`[FEN "${state.setup.fen.trim()}"]\n*`)).catch((error) => {
      throw new Error(withoutPlace(error.message));
    });
    await begin({ ...picked, warning: withoutPlace(picked.warning) });
  });
};
onClicks({
  "setup-clear": () => editSetup({ fen: EMPTY_FEN }),
  "setup-start": () => editSetup({ fen: START_FEN }),
  "setup-flip": () => editSetup({ flipped: !state.setup.flipped }),
  "leave-setup": () => navigate("new"),
});
