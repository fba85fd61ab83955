// A reviewed game at a glance: the graph of winning chances, and each player's figures.

const GRAPH = { width: 336, height: 84 };

class Graph {
  cursor = svg("line", { class: "cursor", y2: GRAPH.height });

  constructor(root, goTo) {
    Object.assign(this, { root, goTo });
  }

  draw(tree, node) {
    this.plot(tree);
    const ply = node && lineTo(node.aside?.owner ?? node).findLast((each) => each.depth === 0)?.ply;
    this.cursor.setAttribute("transform", `translate(${(ply ?? 0) * this.stride})`);
  }

  plot = onChange((tree) => {
    const line = tree?.mainLine ?? [];
    this.stride = GRAPH.width / Math.max(line.length - 1, 1);
    const parts = [line.some((node) => node.eval) && this.curve(line), tree?.figures && drawFigures(tree.figures)];
    this.root.replaceChildren(...parts.filter(Boolean));
  });

  curve(line) {
    const { width, height } = GRAPH;
    const scored = line.filter((node) => node.end ?? node.eval);
    const points = scored.map((node) => [node.ply * this.stride, height * (1 - (node.end ?? node.eval).chances / 100)]);
    const outline = [[0, height], [0, points[0][1]], ...points, [points.at(-1)[0], height]];
    const dot = ({ mark }, at) => {
      const [cx, cy] = points[at].map((value, axis) => Math.min(Math.max(value, 4), [width, height][axis] - 4));
      return mark ? [svg("circle", { cx, cy, r: 3.5, "data-mark": mark })] : [];
    };
    const onclick = ({ currentTarget, clientX }) => {
      const box = currentTarget.getBoundingClientRect();
      this.goTo(line[Math.round(((line.length - 1) * (clientX - box.left)) / box.width)] ?? line[0]);
    };
    return svg(
      "svg",
      { class: "graph", viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": "White's winning chances through the game", onclick },
      svg("rect", { class: "scored", width: points.at(-1)[0], height }),
      svg("polygon", { class: "area", points: outline.join(" ") }),
      svg("line", { class: "level", x2: width, y1: height / 2, y2: height / 2 }),
      this.cursor,
      ...scored.flatMap(dot),
    );
  }
}

function drawFigures({ white, black }) {
  const headings = ["Accuracy", "?!", "?", "??"].map((text) => html("th", { "data-mark": text }, text));
  const row = (name, { accuracy, inaccuracies, mistakes, blunders }) => {
    const cells = [accuracy == null ? "–" : `${accuracy.toFixed(0)}%`, inaccuracies, mistakes, blunders];
    return html("tr", {}, html("th", {}, name), ...cells.map((cell) => html("td", {}, cell)));
  };
  return html("table", { class: "scores" }, html("tr", {}, html("td"), ...headings), row("White", white), row("Black", black));
}
