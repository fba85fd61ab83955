// The table: the board, the players and the status, and what playing and analysing have in common.

const HOUSE_RULES = ["noEnPassant", "noPromotion"];
const SWITCHES = ["showsBar", "turnsBoard", "showsLines"];

const board = new Board(byId("board"));
const moveList = new MoveList(byId("moves"), goTo);
const note = new Note(byId("note"), goTo);
const boardInput = new BoardInput(board, {
  onMove: makeMove,
  onPick: (piece, targets) => setText("spoken", `${piece}: ${targets.join(", ") || "no moves"}.`),
});

function makeMove(text) {
  if (state.lesson) return tryPuzzle(text);
  return state.isAnalysis ? addMoves([text]) : playMove(text);
}

function canMove({ node, tree, lesson, isAnalysis }) {
  if (!node) return false;
  if (lesson) return node === lesson.puzzle;
  return isAnalysis || (node === tree.end && !tree.result && !isEnginesTurn());
}

function isFlipped({ game, tree, lesson, isAnalysis }) {
  if (lesson) return (lesson.side === "black") !== lesson.flipped;
  return Boolean(game?.flipped) !== Boolean(!isAnalysis && game?.turnsBoard && tree?.end.turn === "black");
}

function playerName(color) {
  const { tree, game, isAnalysis } = state;
  const name = isKnown(tree.tags[capital(color)]) ? tree.tags[capital(color)] : capital(color);
  return !isAnalysis && color === game.engine && name !== engineName(game) ? `${name}, played by ${engineName(game)}` : name;
}

function drawTray(id, color, captured, lead) {
  byId(id).replaceChildren(...[...captured].map(drawPiece), ...(lead > 0 ? [html("span", {}, `+${lead}`)] : []));
  byId(id).ariaLabel = `${capital(color)} has taken: ${[...captured].map(nameOf).join(", ") || "nothing"}`;
}

const drawPlayers = onChange((node, flipped) => {
  ["white", "black"].forEach((color, side) => {
    const edge = Boolean(side) === flipped ? "bottom" : "top";
    setText(edge, node ? playerName(color) : "");
    setText(`${edge}-clock`, (node && [node, node.parent][Number(node.color !== color)]?.clock) ?? "");
    drawTray(`${edge}-captured`, color, node?.captured[side] ?? "", (side ? -1 : 1) * (node?.lead ?? 0));
  });
});

const announce = onChange((_fen, words) => setText("spoken", words));
const hasRemarks = ({ nodes }) => nodes.some((node) => node.comment || node.eval || node.clock);

followers.push(() => {
  const { game, tree, node, lesson, isAnalysis, message } = state;
  const [flipped, isLive] = [isFlipped(state), canMove(state)];
  byId("game").classList.toggle("studying", isAnalysis);
  // Whether there is a note depends on the game and not on the move, so stepping moves no button.
  reveal({ note: isAnalysis || (tree && hasRemarks(tree)), "moves-card": !lesson, turning: !isAnalysis && !game?.engine, "bar-setting": !isAnalysis });
  reveal({ typing: isAnalysis || !tree?.result, "history-keys": !lesson, unsaved: unsaved.has(game?.id) });
  board.draw(node, flipped, node ? [...shapesOf(node), ...hintShapes(), ...engineShapes()] : []);
  boardInput.allow(isLive ? node.turn : null, isLive ? node.offers : "", node?.fen);
  drawPlayers(node, flipped, isAnalysis);
  note.draw(node);
  moveList.draw(tree, node);
  announce(node?.fen, node?.san ? `${node.color} played ${node.san}.` : "");
  setText("message", message || lessonPrompt() || hintWords());
  setText("status", node ? node.status + engineStatus() : "");
  enable({ undo: tree && !lesson && (isAnalysis ? state.past.length : pliesToTakeBack() !== null), redo: !lesson && state.future.length, "copy-fen": node });
  for (const id of HOUSE_RULES) byId(id).checked = game?.record.rules[id];
  for (const id of SWITCHES) byId(id).checked = game?.[id];
});

async function download() {
  await changes;
  const { id, record } = state.game;
  try {
    offerFile(await (await post("pgn", record)).blob(), `kouprey-${id}.pgn`);
  } catch (error) {
    offerEntry(id);
    say(`${error.message} The download is the game as it was saved.`);
  }
}

function copyFen() {
  const { fen } = state.node;
  navigator.clipboard.writeText(fen).then(() => say("FEN copied."), () => say(fen));
}

onClicks({
  undo: () => (state.isAnalysis ? travel("past", "future", "Undone.") : takeBack()),
  redo,
  flip: () => (state.lesson ? update({ lesson: { ...state.lesson, flipped: !state.lesson.flipped } }) : adjust({ flipped: !state.game.flipped })),
  "copy-fen": copyFen,
  download,
  leave: () => navigate("new"),
});

for (const id of SWITCHES) byId(id).onchange = ({ target }) => adjust({ [id]: target.checked });
for (const id of HOUSE_RULES) {
  byId(id).onchange = ({ target: { checked } }) => change(() => ({ edit: { kind: "rules", rules: { ...state.game.record.rules, [id]: checked } }, settings: { hinted: {} } }));
}
byId("typing").onsubmit = (event) => {
  event.preventDefault();
  if (byId("typed").value.trim()) makeMove(byId("typed").value);
  byId("typed").value = "";
};
listenForSteps(() => state.node, goTo);
