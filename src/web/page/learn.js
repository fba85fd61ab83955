// Learning from your mistakes: each is set as a puzzle, from the position before it.

const mistakesOf = (side) => state.tree.mainLine.filter((node) => node.color === side && node.better?.length);

async function startLesson() {
  const sides = ["white", "black"].filter((side) => side !== state.game.engine && mistakesOf(side).length > 0);
  const choices = Object.fromEntries(sides.map((side) => [side, `${playerName(side)} (${mistakesOf(side).length})`]));
  if (sides.length === 0) return say("There is no mistake to learn from.");
  const side = sides.length === 1 ? sides[0] : await askWhich("Whose mistakes?", choices);
  if (!side) return;
  setPuzzle({ side, mistakes: mistakesOf(side), index: 0, solved: 0, flipped: false });
  byId("give-up").focus({ preventScroll: true });
  scrollTo(0, 0);
}

function setPuzzle(lesson) {
  const mistake = lesson.mistakes[lesson.index];
  // The position alone, since its notes and the moves after it would give the answer away.
  const { fen, check, squares, turn, color, offers, status, captured, lead, uci, parent, ply } = mistake.parent;
  const shapes = [{ brush: "yellow", squares: mistake.squares }];
  const puzzle = { fen, check, squares, turn, color, offers, status, captured, lead, uci, parent, ply, shapes, children: [], isPuzzle: true };
  update({ lesson: { ...lesson, mistake, puzzle, text: null, verdict: null, isOver: false }, node: puzzle, message: "" });
}

function endLesson(message = "") {
  update({ node: state.lesson.mistake, lesson: null, message });
  byId("learn").focus({ preventScroll: true });
}

function nextPuzzle() {
  const { lesson } = state;
  if (lesson.index + 1 < lesson.mistakes.length) setPuzzle({ ...lesson, index: lesson.index + 1 });
  else endLesson(`That was the last. You solved ${lesson.solved} of ${lesson.mistakes.length}.`);
}

function lessonPrompt() {
  if (!state.lesson) return "";
  const { lesson, node } = state;
  if (lesson.text) return "Judging your move…";
  if (node !== lesson.puzzle) return lesson.verdict;
  return `${lesson.index + 1} of ${lesson.mistakes.length}: ${label(lesson.mistake)} was played. Find a better move.`;
}

/** Resolves when the try has been judged or abandoned. */
function tryPuzzle(text) {
  const { lesson, node } = state;
  if (node !== lesson.puzzle) return update({ node: lesson.puzzle, message: "Back at the puzzle." });
  return new Promise((onJudged) => update({ lesson: { ...lesson, text, onJudged }, message: "" }));
}

/** A copy of a move and its lines, to hang under a puzzle. */
function copyOf({ parent, children, aside, rank, ...move }) {
  const lines = Object.keys(ASIDES).map((name) => [name, move[name]?.map(copyOf)]);
  return { ...move, ...Object.fromEntries(lines) };
}

/** The review's choice, with the rest of its line. */
const answerTo = ({ better: [best, ...rest] }) => copyOf({ ...best, continuation: rest });

/** The review has the last word on its own choice and on the move of the game. */
function judge(tried, { mistake }) {
  if (tried.uci === mistake.better[0].uci) return { move: answerTo(mistake), isGood: true, verdict: `Yes, ${tried.san} is the best move.` };
  if (tried.uci === mistake.uci) return { move: withoutAnswer(mistake, mistake), verdict: `${tried.san} is the move of the game. Try again.` };
  if (isMistake(tried)) return { move: withoutAnswer(tried, mistake), verdict: `Not ${tried.san}. Try again.` };
  return { move: tried, isGood: true, verdict: `Yes, ${tried.san} is about as good as ${mistake.better[0].san}.` };
}

/** A wrong try is explained, but in no words that name the right one. */
function withoutAnswer(move, mistake) {
  const namesIt = (clause) => [move, mistake].some(({ better }) => clause.split(/[ ,:]/).includes(better[0]?.san));
  // What the try loses is told by its refutation, which is shown anyway.
  const tells = (clause) => namesIt(clause) && !/^(loses|allows|lets|takes) /.test(clause);
  const reason = move.reason.split("; ").filter((clause) => !tells(clause)).join("; ");
  return copyOf({ ...move, better: [], comment: "", preface: "", shapes: [], reason: reason || "there is a stronger move" });
}

function showTry({ move, verdict, isGood = false, isOver = isGood }) {
  const { lesson } = state;
  const solved = lesson.solved + Number(isGood && !lesson.isOver);
  const node = attach(move, lesson.puzzle);
  // There is no game to follow from here, so a step forward leads into the line.
  node.children = [...(node.refutation ?? []), ...(node.continuation ?? [])].slice(0, 1);
  update({ lesson: { ...lesson, verdict, solved, text: null, isOver: isOver || lesson.isOver }, node, message: "" });
}

runWhile(
  ({ lesson }) => lesson?.text && lesson.onJudged,
  async (signal) => {
    const { puzzle, text, onJudged } = state.lesson;
    try {
      const tried = withScene(await call("attempt", { spot: spotOf(puzzle), text }, signal));
      showTry(judge(tried, state.lesson));
    } catch (error) {
      if (!signal.aborted) update({ lesson: { ...state.lesson, text: null }, message: error.message });
    }
    onJudged();
  },
);

followers.push(({ lesson }) => {
  reveal({ "lesson-keys": lesson });
  byId("next-puzzle").classList.toggle("main", Boolean(lesson?.isOver));
});

onClicks({
  learn: startLesson,
  "try-again": () => goTo(state.lesson.puzzle),
  "give-up": () => showTry({ move: answerTo(state.lesson.mistake), isOver: true, verdict: `${state.lesson.mistake.better[0].san} was best.` }),
  "next-puzzle": nextPuzzle,
  "end-lesson": endLesson,
});
