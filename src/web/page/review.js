// Running a review. Its notes are saved with the game as they come.

const REVIEW_SAVE_MILLIS = 400;

const graph = new Graph(byId("graph"), goTo);

/** A review is of one main line, and waits while the game has another. */
const currentReview = () => (state.review && state.review.line === state.tree?.line ? state.review : null);
const startReview = () => update({ review: { line: state.tree.line, done: 0 }, message: "" });

runWhile(
  () => currentReview()?.line,
  async (signal) => {
    const [review, { line }] = [{ notes: [], figures: null }, state.review];
    const save = () => {
      const record = () => ({ ...state.game.record, review: null });
      return change(() => state.tree.line === line && { record: record(), edit: { kind: "review", review }, settings: { hasNotes: true }, message: state.message });
    };
    let [done, savedAt, isSaving] = [0, 0, false];
    try {
      await listen("review", state.game.record, signal, (messages) => {
        for (const { ply, note, figures } of messages) {
          if (figures) review.figures = figures;
          else [review.notes[ply], done] = [note, done + 1];
        }
        update({ review: { line, done } });
        if (isSaving || review.figures || Date.now() < savedAt + REVIEW_SAVE_MILLIS) return;
        isSaving = true;
        save().then(() => ([savedAt, isSaving] = [Date.now(), false]));
      });
      if (await save()) say(`Review ready: ${count(state.tree.mainLine.filter((node) => node.reason).length, "move")} to look at.`);
    } catch (error) {
      fail(error);
    }
    if (!signal.aborted) update({ review: null });
  },
);

followers.push(({ tree, node, lesson, isAnalysis }) => {
  const review = currentReview();
  reveal({ graph: !lesson, "next-mistake": isAnalysis && !lesson, progress: review, "stop-review": isAnalysis && review });
  reveal({ "start-review": isAnalysis && !review && !tree?.figures, learn: isAnalysis && !review && tree?.figures });
  enable({ "start-review": tree?.end.ply, "next-mistake": isAnalysis && !lesson && tree?.mainLine.some(isMistake) });
  if (review) Object.assign(byId("progress"), { max: tree.end.ply, value: review.done });
  graph.draw(isAnalysis ? tree : null, node);
});

onClicks({
  "start-review": () => {
    startReview();
    byId("stop-review").focus();
  },
  "stop-review": () => update({ review: null }),
  "next-mistake": () => goTo(nextMistake(state.tree, state.node)),
});
