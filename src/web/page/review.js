// A reviewed game: the graph, each player's figures, and the note on a move.

const GRAPH = { width: 336, height: 84 };

/** Fills `root` with the graph and the figures; returns a function that moves the graph's cursor. */
function drawReview(root, review, onStep) {
  const { width, height } = GRAPH;
  const x = (ply) => (width * ply) / Math.max(review.moves.length, 1);
  // A null move has no score of its own.
  let y = height * (1 - (review.moves[0]?.eval?.chances ?? 50) / 100);
  const points = [[0, y], ...review.moves.map((move, at) => [x(at + 1), (y = move.eval ? height * (1 - move.eval.chances / 100) : y)])];
  const dots = review.moves.flatMap(({ mark }, at) => {
    const [cx, cy] = points[at + 1];
    return mark ? [svg("circle", { cx, cy: Math.min(Math.max(cy, 4), height - 4), r: 3.5, "data-mark": mark })] : [];
  });
  const cursor = svg("line", { class: "cursor", y2: height });
  const onclick = (event) => {
    const box = graph.getBoundingClientRect();
    onStep(Math.round((review.moves.length * (event.clientX - box.left)) / box.width));
  };
  const graph = svg(
    "svg",
    { class: "graph", viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": "White's winning chances through the game", onclick },
    svg("polygon", { class: "area", points: [...points, [width, height], [0, height]].join(" ") }),
    svg("line", { class: "level", x2: width, y1: height / 2, y2: height / 2 }),
    cursor,
  );
  dots.forEach((dot) => graph.append(dot));

  const headings = ["", "Accuracy", "?!", "?", "??"].map((text) => html("th", { "data-mark": text }, text));
  const row = (name, { accuracy, inaccuracies, mistakes, blunders }) => {
    const cells = [accuracy == null ? "–" : `${accuracy.toFixed(0)}%`, inaccuracies, mistakes, blunders];
    return html("tr", {}, html("th", {}, name), ...cells.map((cell) => html("td", {}, cell)));
  };
  root.replaceChildren(graph, html("table", { class: "scores" }, html("tr", {}, ...headings), row("White", review.white), row("Black", review.black)));
  return (ply) => cursor.setAttribute("transform", `translate(${x(ply)})`);
}

/** Writes what there is to say about a move. The better line's moves can be tried on the board. */
function drawNote(root, move, board) {
  root.replaceChildren();
  if (move?.eval) root.append(html("b", { "data-mark": move.mark }, label(move)), ` (${move.eval.text}) ${move.reason ?? ""}`);
  if (move?.better?.length) {
    const step = (shown, at) =>
      html("button", { class: "move", onclick: () => board.show(shown) }, at === 0 || shown.color === "white" ? label(shown) : shown.san);
    root.append(html("div", {}, "Better: ", ...move.better.map(step)));
    board.point(move.better[0].squares);
  }
  if (move?.comment) root.append(html("div", {}, html("i", {}, move.comment)));
}
