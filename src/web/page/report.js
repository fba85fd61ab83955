// The page that `analyse` writes. Its games follow this script as JSON.

addEventListener("DOMContentLoaded", () => {
  const entries = [...document.querySelectorAll("script[type='application/json']")].flatMap((node) => {
    try {
      return [JSON.parse(node.textContent)];
    } catch {
      return [{ problem: { message: "the file ends in the middle of this game" } }];
    }
  });
  const board = new Board(byId("board"));
  let [entry, moveCursor] = [null, null];

  const list = new MoveList(byId("moves"), (ply) => {
    if (!entry.start) return;
    board.show(entry.moves[ply - 1] ?? entry.start);
    drawNote(byId("note"), entry.moves[ply - 1], board);
    moveCursor?.(ply);
  });

  function title({ game, tags, result, problem, id, best }) {
    if (problem) return `${game ?? "?"}. Not analysed`;
    return tags ? `${game}. ${tags.White ?? "White"} – ${tags.Black ?? "Black"}, ${result}` : `${game}. ${id ?? "Position"}: ${best ?? "no move"}`;
  }

  function summary({ problem, file, eval: score, depth, solved }) {
    if (problem) return [file, problem.line, problem.column, ` ${problem.message}`].filter(Boolean).join(":");
    return `${score.text} at depth ${depth}${solved == null ? "" : solved ? ", solved" : ", not solved"}`;
  }

  function name() {
    const names = [entry.tags?.Black ?? "Black", entry.tags?.White ?? "White"];
    [byId("top").textContent, byId("bottom").textContent] = board.flipped ? names.reverse() : names;
  }

  function open(index) {
    entry = entries[index] ?? { problem: { message: "there is no game on this page" } };
    moveCursor = entry.white ? drawReview(byId("review"), entry, (ply) => list.go(ply)) : null;
    if (!moveCursor) byId("review").textContent = summary(entry);
    board.show({ fen: "8/8/8/8/8/8/8/8", squares: [] });
    byId("note").replaceChildren();
    name();
    list.set(entry.moves ?? []);
    list.go(0);
  }

  entries.forEach((each, value) => byId("games").append(html("option", { value }, title(each))));
  byId("games").onchange = (event) => open(event.target.value);
  byId("flip").onclick = () => {
    board.flip(!board.flipped);
    name();
  };
  open(0);
});
