// Editing the tree: new moves, promoting and deleting lines, and comments.

/** The words last typed, if they could not be saved, with the position that they are for. */
let draft = null;

/** An edit that can be undone. `then` picks the node to show from the one that it arrives at. */
function treeEdit(edit, message, shown = (node) => node) {
  const then = (left, node) => ({ node: shown(node), past: [...state.past.slice(-MOST_UNDOS), left], future: [] });
  return { edit, message, settings: { hasNotes: true }, then };
}

/** Makes moves from the position on the board, and shows the position after the first `shown` of them. */
async function addMoves(moves, shown = moves.length) {
  await change(() => {
    const known = moves.reduce((node, uci) => node?.children.find((child) => child.uci === uci), state.node);
    const back = (node) => lineTo(node).at(shown - moves.length - 1);
    if (known) return void goTo(back(known));
    const isOnOffer = shown === 1 && boardInput.offers.some(({ uci }) => uci === moves[0]);
    update({ adding: { to: state.node, moves: isOnOffer ? [moves[0]] : [] } });
    // A move made in one of the review's lines brings that line into the tree.
    const line = lineTo(state.node);
    const at = line.filter((node) => !node.aside).map((node) => node.rank);
    const before = line.filter((node) => node.aside).map((node) => node.uci);
    return treeEdit({ kind: "add", at, moves: [...before, ...moves], keepsMainLine: state.game.isPlayed }, "", back);
  });
  if (state.adding) update({ adding: null });
}

const editHere = (kind, message) => change(() => state.node.parent && !state.node.aside && treeEdit({ kind, at: placeOf(state.node).path }, message));

async function writeComment() {
  const { node } = state;
  setText("commented", node.parent ? `Comment on ${label(node)}` : "Comment on the game");
  byId("comment-text").value = draft?.fen === node.fen ? draft.text : (node.comment ?? "");
  if (!(await ask(byId("commenting")))) return;
  draft = { fen: node.fen, text: byId("comment-text").value };
  if (await change(() => treeEdit({ kind: "comment", at: placeOf(node).path, text: draft.text }))) draft = null;
}

followers.push(({ game, node, lesson, isAnalysis }) => {
  const isInTree = isAnalysis && node && !node.aside && !lesson;
  reveal({ "edit-keys": isAnalysis, "back-to-game": isAnalysis && game?.isPlayed, "play-here": isAnalysis });
  enable({ promote: isInTree && node.depth, "make-main": isInTree && node.depth, delete: isInTree && node.parent, comment: isInTree, "play-here": node });
});

onClicks({
  promote: () => editHere("promote", "Line promoted."),
  "make-main": () => editHere("makeMainLine", "It is now the main line."),
  delete: () => editHere("delete", "Deleted from there on. Undo brings it back."),
  comment: writeComment,
  "back-to-game": () => navigate(state.game.id),
  "play-here": () => offerToPlay(state.node.fen),
});
byId("comment-text").onkeydown = (event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  byId("commenting").close("save");
};
