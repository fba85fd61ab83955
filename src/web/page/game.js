// Opening and changing the game on the table. The page holds its record; the server says what it means.

const OPENING_PLIES = 8;
const MOST_UNDOS = 200;

/** Changes are made one at a time, in order. */
let changes = Promise.resolve();

const goTo = (node) => node && update({ node, message: "" });
const isOnTable = () => state.tree !== null && state.tree.record === state.game.record;

/** Gives a node the fields of its scene. A number stands for the scene at that place in `shown`. */
function withScene(node, shown) {
  const scene = Number.isInteger(node.scene) ? shown.nodes[node.scene].scene : node.scene;
  return { ...scene, ...node, scene };
}

/** `line` names the main line, and `record` is what the tree was made from. */
function treeOf({ record, view }, shown) {
  const tree = { ...view, ...growTree(view.nodes.map((node) => withScene(node, shown))), record };
  return Object.assign(tree, { line: tree.mainLine.map((node) => node.uci).join(" ") });
}

/** What the list of games shows, which it must do without the server. */
function summaryOf({ tags: { White, Black, Event, Date }, mainLine, end, result }) {
  const opening = mainLine.slice(1, OPENING_PLIES + 1).map((move, at) => labelInLine({ ...move, mark: "" }, at === 0));
  return { tags: { White, Black, Event, Date, Result: result }, opening: opening.join(" "), plies: end.ply, status: end.status, isOver: Boolean(result) };
}

/** With no game, clears the table. */
function putOnTable(game, isAnalysis) {
  const isSame = game && game.id === state.game?.id;
  const cleared = isSame ? { node: state.tree && (isAnalysis && !state.lesson ? state.node : state.tree.end) } : { game, tree: null, node: null, review: null };
  return { ...cleared, isAnalysis, past: [], future: [], lesson: null };
}

// A record with no tree, because it has just been opened or another tab has changed it, gets one.
runWhile(
  ({ game }) => game && !isOnTable() && game.record,
  async (signal) => {
    const tree = treeOf(await call("game", { record: state.game.record }, signal));
    signal.throwIfAborted();
    const { game, node, isAnalysis, lesson } = state;
    const before = node && node !== state.tree.end && !lesson ? placeOf(node) : null;
    const place = node ? before : isAnalysis && (recallPlace(game.id) ?? (game.isPlayed ? null : { path: [] }));
    update({ game: { ...game, record: tree.record }, tree, node: place ? nodeAt(tree, place) : tree.end, lesson: null });
  },
);

followers.push(({ game, node, lesson }) => node && !lesson && keepPlace(game.id, node));
const keepPlace = onChange((id, node) => rememberPlace(id, placeOf(node)));

/** Takes on what another tab has saved. Returns whether that changed the record. */
function catchUp() {
  const { game } = state;
  const stored = game && loadGame(game.id);
  if (!stored || stored.damaged !== undefined || stored.revision === game.revision) return false;
  const isSame = JSON.stringify(stored.record) === JSON.stringify(game.record);
  update(isSame ? { game: { ...stored, record: game.record } } : { game: stored, past: [], future: [] });
  return !isSame;
}

addEventListener("storage", () => catchUp() || update());

/** Changes settings, which the server need not hear of. */
function adjust(settings) {
  catchUp();
  update({ game: saveGame({ ...state.game, ...settings }) });
}

/**
 * Changes the game, and resolves to whether it did. `plan` runs when its turn comes, and gives
 * nothing or `{ edit, record, place, settings, message, then }`, all optional. `then` gives more
 * of the new state, from the version of the game that is left behind and the node arrived at.
 */
function change(plan) {
  const id = state.game?.id;
  const apply = async () => {
    const step = state.game?.id === id && isOnTable() && plan();
    if (!step) return false;
    const [{ record }, shown] = [state.game, state.tree];
    const left = { record, place: placeOf(state.lesson ? state.tree.end : state.node), line: state.tree.line };
    const answer = await call("game", { record: step.record ?? record, edit: step.edit, isShown: !step.record });
    if (state.game?.id !== id) return false;
    if (catchUp() || state.game.record !== record) throw new Error("The game has just been changed in another tab.");
    const tree = treeOf(answer, shown);
    const place = step.place ?? (answer.at ? { path: answer.at } : state.lesson ? left.place : placeOf(state.node));
    const game = saveGame({ ...state.game, ...step.settings, record: tree.record, summary: summaryOf(tree) });
    const node = nodeAt(tree, place);
    update({ game, tree, node, lesson: null, message: step.message ?? "", ...step.then?.(left, node) });
    return true;
  };
  return (changes = changes.then(apply).catch((error) => void fail(error)));
}

/** Goes to the latest version on one stack, and puts the present one on the other. */
function travel(from, to, message) {
  change(() => {
    const version = state[from].at(-1);
    if (!version) return null;
    // House rules and a review are not steps to undo.
    const { rules, review } = state.game.record;
    const record = { ...version.record, rules, ...(version.line === state.tree.line && { review }) };
    return { record, place: version.place, message, then: (left) => ({ [from]: state[from].slice(0, -1), [to]: [...state[to], left] }) };
  });
}

const redo = () => travel("future", "past", "Redone.");
