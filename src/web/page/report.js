// The page that `analyse` writes. Its games follow this script as JSON.

function readEntry({ textContent }) {
  try {
    return JSON.parse(textContent);
  } catch {
    return { problem: { message: "the file ends in the middle of this game" } };
  }
}

/** The tree of a game, or of the line found in a position. */
function treeOf({ start, moves, white, black }) {
  if (!start) return null;
  const node = ({ remarks, ...move }, parent) => ({ ...move, comment: "", ...remarks, eval: move.eval, parent });
  return { ...growTree([{ ...start }, ...moves.map(node)]), figures: white && { white, black } };
}

function findingOf({ problem, file, eval: score, depth, solved }) {
  if (problem) return [file, problem.line, problem.column].filter(Boolean).map((part) => `${part}:`).join("") + ` ${problem.message}`;
  return score ? `${scoreText(score)} at depth ${depth}${solved == null ? "" : solved ? ", solved" : ", not solved"}` : "";
}

function headingOf(entry) {
  if (entry.tags) return drawHeading({ ...entry.tags, Result: entry.result });
  const title = entry.problem ? "Not analysed" : `${entry.id ?? "Position"}: ${entry.best ?? "no move"}`;
  return [html("b", {}, title), html("small", {}, findingOf(entry))];
}

addEventListener("DOMContentLoaded", () => {
  const all = [...document.querySelectorAll("script[type='application/json']")].map(readEntry);
  const entries = all.filter((entry) => !entry.player);
  if (entries.length === 0) entries.push({ problem: { message: "there is no game on this page" } });
  const state = { index: 0, tree: null, node: null, flipped: false };
  const goTo = (node) => node && update({ node });
  const [board, list, note, graph] = [new Board(byId("board")), new MoveList(byId("moves"), goTo), new Note(byId("note"), goTo), new Graph(byId("graph"), goTo)];
  const rows = entries.map((entry, index) => html("button", { class: "row", onclick: () => open(index) }, ...headingOf(entry)));

  const pointAtRow = onChange((index) => {
    rows.forEach((row, at) => (row.ariaCurrent = at === index ? "true" : null));
    keepInSight(byId("games"), rows[index]);
  });

  function update(changes) {
    const { index, tree, node, flipped } = Object.assign(state, changes);
    const names = ["Black", "White"].map((side) => (isKnown(entries[index].tags?.[side]) ? entries[index].tags[side] : side));
    [byId("top").textContent, byId("bottom").textContent] = flipped ? names.reverse() : names;
    setText("finding", findingOf(entries[index]));
    reveal({ finding: byId("finding").textContent });
    enable({ "next-mistake": tree?.mainLine.some(isMistake) });
    board.draw(node, flipped, node ? shapesOf(node) : []);
    list.draw(tree, node);
    note.draw(node);
    graph.draw(tree, node);
    pointAtRow(index);
    rememberPlace(location.pathname, { index, flipped, ...(node && placeOf(node)) });
  }

  function open(index, place = {}) {
    const tree = treeOf(entries[index]);
    update({ index, tree, node: tree && nodeAt(tree, { path: [], ...place }) });
    scrollTo(0, 0);
  }

  const failed = entries.filter((entry) => entry.problem);
  reveal({ failed: failed.length > 0, summary: all.length > entries.length });
  document.querySelector("main").classList.toggle("summarised", all.length > entries.length);
  setText("failed", `${failed.length} of ${entries.length} could not be analysed.`);
  byId("games").append(...rows.map((row) => html("li", {}, row)));
  for (const { player } of all.filter((entry) => entry.player)) {
    const indexOf = ({ file, game }) => entries.findIndex((entry) => entry.file === file && entry.game === game);
    drawPlayer(byId("summary"), player, (source, ply) => open(indexOf(source), { path: Array(ply).fill(0) }));
  }

  onClicks({
    flip: () => update({ flipped: !state.flipped }),
    "next-mistake": () => goTo(nextMistake(state.tree, state.node)),
    failed: () => open(entries.indexOf(failed[(failed.indexOf(entries[state.index]) + 1) % failed.length])),
  });
  listenForSteps(() => state.node, goTo);
  document.addEventListener("keydown", (event) => isTyping(event) || byId({ x: "flip", j: "next-mistake" }[event.key])?.click());
  const place = recallPlace(location.pathname);
  state.flipped = Boolean(place?.flipped);
  entries[place?.index] ? open(place.index, place) : open(0);
});
