// Playing: moves, the engine's replies, taking back, hints and resigning.

const MILLIS = { move: 2000, hint: 500, leastWait: 300 };

const engineName = ({ elo }) => (elo ? `Kouprey (${elo})` : "Kouprey");
const isEnginesTurn = () => state.tree !== null && !state.isAnalysis && !state.tree.result && state.tree.end.turn === state.game.engine;
const currentHint = () => !state.isAnalysis && state.game?.hinted[state.node?.fen];
const hintShapes = () => (currentHint() ? [{ brush: "green", squares: currentHint().squares }] : []);
const hintWords = () => (currentHint() ? `Hint: ${currentHint().san}.` : "");

function engineStatus() {
  if (!isEnginesTurn() || state.node !== state.tree.end) return "";
  return state.game.waits ? " Press Play on for Kouprey's move." : " Thinking…";
}

const playEdit = (text, engine) => ({ edit: { kind: "play", text, engine }, settings: { waits: false }, then: () => ({ future: [] }) });

function playMove(text) {
  return change(() => {
    if (state.node !== state.tree.end) return update({ node: state.tree.end, message: "Back at the latest position. To try other moves, press Analyse." });
    return isEnginesTurn() ? say("It is Kouprey's move.") : playEdit(text);
  });
}

runWhile(
  ({ game, tree }) => isEnginesTurn() && isOnTable() && !game.waits && tree,
  async (signal) => {
    const { game, tree } = state;
    const wanted = { spot: spotOf(tree.end), elo: game.elo, seed: game.seed, millis: MILLIS.move };
    const [{ move }] = await Promise.all([call("think", wanted, signal), pause(MILLIS.leastWait)]);
    const isMade = await change(() => !signal.aborted && playEdit(move.uci, engineName(game)));
    if (!isMade && state.message === UNREACHABLE) throw new Error(UNREACHABLE);
  },
);

/** None for a resignation, a claim or a pasted result; else the player's last move and any reply. */
function pliesToTakeBack() {
  const { mainLine, isDeclared } = state.tree;
  const last = mainLine.findLastIndex((node) => node.color !== state.game.engine);
  return isDeclared ? 0 : last > 0 ? mainLine.length - last : null;
}

function takeBack() {
  change(() => {
    const plies = pliesToTakeBack();
    if (plies === null) return null;
    const { game } = state;
    if (game.hasNotes) saveGame({ ...game, id: newId() });
    const then = (left) => ({ future: [...state.future, left] });
    const message = (plies ? "Move undone." : "The game goes on.") + (game.hasNotes ? " The whole game is kept in Your games." : "");
    return { edit: { kind: "takeBack", plies }, settings: { hasNotes: false }, message, then };
  });
}

async function resign() {
  const sides = state.game.engine ? { [state.game.engine === "white" ? "black" : "white"]: "Resign" } : { white: "White resigns", black: "Black resigns" };
  const loser = await askWhich(state.game.engine ? "Resign this game?" : "Who resigns?", { "": "Play on", ...sides });
  if (loser) change(() => ({ edit: { kind: "resign", white: loser === "white" }, then: () => ({ future: [] }) }));
}

function askForHint() {
  goTo(state.tree.end);
  if (currentHint()) return;
  if (isEnginesTurn()) say("It is Kouprey's move.");
  else if (state.game.hints === 0) say(`No hints are left: a game has ${HINTS}.`);
  else update({ hintWanted: state.tree });
}

runWhile(
  ({ hintWanted, tree, isAnalysis }) => !isAnalysis && hintWanted === tree && tree,
  async (signal) => {
    const { end } = state.tree;
    const { move } = await call("think", { spot: spotOf(end), millis: MILLIS.hint }, signal);
    adjust({ hints: state.game.hints - 1, hinted: { ...state.game.hinted, [end.fen]: move } });
    update({ hintWanted: null });
  },
);

followers.push(({ game, tree, isAnalysis }) => {
  const isGoing = tree && !isAnalysis && !tree.result;
  reveal({ hint: isGoing, resign: isGoing, claim: isGoing && tree.canClaim, "play-on": isEnginesTurn() && game.waits });
  reveal({ analyse: !isAnalysis, "review-game": !isAnalysis && tree?.result && tree.end.ply > 0 });
  setText("hint", `Hint (${game?.hints ?? HINTS})`);
});

onClicks({
  hint: askForHint,
  resign,
  claim: () => change(() => ({ edit: { kind: "claim" } })),
  "play-on": () => adjust({ waits: false }),
  analyse: () => navigate(`${state.game.id}/analyse`),
  "review-game": () => {
    navigate(`${state.game.id}/analyse`);
    if (!state.tree.figures) startReview();
  },
});
