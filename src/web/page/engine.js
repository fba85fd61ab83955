// The engine's view of the position on the board: its lines, its arrow and the bar.

/** The server ends a search after five seconds. The next starts with all that it found. */
const THINKING = { millis: 5000, rounds: 12, barMillis: 250, stepMillis: 30 };
const MOST_LINES = 5;
const LINE_MOVES = 12;

/** How many lines are wanted of the position on the board. */
function linesWanted({ game, node, lesson, isAnalysis }) {
  if (!node || node.end || lesson) return 0;
  return isAnalysis ? (game.showsLines ? game.lines : 0) : Number(game.showsBar);
}

/** The request for them, as text, so that a thought can be matched with what it answers. */
function questionOf(movesAhead = []) {
  const [lines, millis] = [linesWanted(state), state.isAnalysis ? THINKING.millis : THINKING.barMillis];
  return lines > 0 && JSON.stringify({ spot: spotOf(state.node, movesAhead), lines, millis });
}

const thoughtOn = (question) => (state.thought?.question === question ? state.thought : null);
const currentThought = () => thoughtOn(questionOf());
/** The search starts on a move while that is still being added to the game. */
const nextQuestion = () => questionOf(state.adding?.to === state.node ? state.adding.moves : []);

function engineShapes() {
  const best = state.isAnalysis && currentThought()?.lines[0].moves[0];
  return best ? [{ brush: "blue", squares: best.squares }] : [];
}

runWhile(
  () => !document.hidden && !thoughtOn(nextQuestion())?.isDone && nextQuestion(),
  async (signal) => {
    const question = nextQuestion();
    const rounds = state.isAnalysis ? THINKING.rounds : 1;
    const take = (messages) => {
      const news = messages.at(-1);
      if (news.depth >= (thoughtOn(question)?.depth ?? 0)) update({ thought: { ...news, question, isDone: news.isFinal } });
    };
    // Someone who is stepping quickly through a game needs the processor more than a search does.
    if (!state.adding) await pause(THINKING.stepMillis);
    for (let round = 0; round < rounds; round++) await listen("lines", JSON.parse(question), signal, take);
    if (state.isAnalysis && thoughtOn(question)) update({ thought: { ...state.thought, isDone: true } });
  },
);

document.addEventListener("visibilitychange", () => update());

/** The buttons stay and only their text changes, so a new depth takes away no click or focus. */
const lineRows = Array.from({ length: MOST_LINES }, (_, rank) => {
  const add = (length, shown) => addMoves(currentThought().lines[rank].moves.slice(0, length).map((move) => move.uci), shown);
  const score = html("button", { class: "move score", title: "Add this line to the game", onclick: () => add(LINE_MOVES, 1) });
  const moves = Array.from({ length: LINE_MOVES }, (_, at) => html("button", { class: "move", tabindex: -1, onclick: () => add(at + 1) }));
  return html("li", {}, score, ...moves);
});
byId("lines").append(...lineRows);

const drawLines = onChange((thought, wanted) => {
  lineRows.forEach((row, rank) => {
    const line = thought?.lines[rank];
    const texts = line ? [scoreText(line.eval), ...line.moves.map((move, at) => labelInLine(move, at === 0))] : [];
    row.hidden = rank >= wanted;
    [...row.children].forEach((button, at) => Object.assign(button, { textContent: texts[at] ?? "", hidden: !texts[at] }));
  });
});

followers.push(({ game, node, lesson, isAnalysis }) => {
  const thought = currentThought();
  const score = node?.end ?? thought?.lines[0].eval ?? node?.eval;
  const showsBar = node && !lesson && (isAnalysis || game.showsBar);
  reveal({ engine: isAnalysis && !lesson, bar: showsBar, score: showsBar, deeper: thought?.isDone && !thought.isFinal });
  byId("bar").classList.toggle("flipped", board.flipped);
  byId("bar").classList.toggle("unknown", !score);
  if (score) byId("bar").style.setProperty("--share", `${score.chances}%`);
  setText("score", score ? scoreText(score) : "");
  setText("depth", thought ? `depth ${thought.depth}` : "");
  if (game && byId("line-count").value !== String(game.lines)) byId("line-count").value = game.lines;
  drawLines(thought, game?.showsLines ? game.lines : 0);
});

byId("line-count").onchange = ({ target }) => adjust({ lines: Number(target.value), showsLines: true });
onClicks({ deeper: () => update({ thought: { ...state.thought, isDone: false } }) });
