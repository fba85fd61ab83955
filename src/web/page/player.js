// What `analyse --player` has found out about one player.

/** Fills `root` with the summary. A click on a deciding moment calls `onMoment({ file, game }, ply)`. */
function drawPlayer(root, player, onMoment) {
  const MOST_MOTIFS = 5;
  const plural = (count, one, many = `${one}s`) => `${count} ${count === 1 ? one : many}`;

  const row = (name, { moves, accuracy, inaccuracies, mistakes, blunders }) => {
    const cells = [moves, accuracy == null ? "–" : `${accuracy.toFixed(0)}%`, inaccuracies, mistakes, blunders];
    return html("tr", {}, html("th", { scope: "row" }, name), ...cells.map((cell) => html("td", {}, cell)));
  };
  const headings = ["Moves", "Accuracy", "?!", "?", "??"].map((text) => html("th", { scope: "col", "data-mark": text }, text));
  const { overall, stages, clock } = player;
  const figures = html(
    "table",
    {},
    html("tr", {}, html("td"), ...headings),
    row("All moves", overall),
    row("Opening", stages.opening),
    row("Middlegame", stages.middlegame),
    row("Endgame", stages.endgame),
    ...(clock ? [row("In time trouble", clock.time_trouble), row("With more time", clock.otherwise)] : []),
  );

  const motifs = (title, counts) => {
    const items = counts.slice(0, MOST_MOTIFS).map(({ words, count }) => html("li", {}, html("span", {}, words), html("b", {}, count)));
    return html("div", {}, html("h3", {}, title), items.length ? html("ul", {}, ...items) : html("p", {}, "None"));
  };

  const deciding = ({ file, game, color, opponent, result, moments }) => {
    const moment = ({ ply, number, color: mover, san, mark, reason }) => {
      const move = html("b", { "data-mark": mark }, `${number}${mover === "white" ? "." : "…"} ${san}${mark}`);
      const whose = mover === color ? "" : " (opponent)";
      return html("button", { class: "moment", onclick: () => onMoment({ file, game }, ply) }, move, `${whose} ${reason}`);
    };
    const side = color === "white" ? "White" : "Black";
    const title = html("h4", {}, `${game}. ${side} against ${opponent ?? "?"}, ${result}`);
    return html("div", {}, title, ...(moments.length ? moments.map(moment) : [html("p", {}, "Neither side went wrong.")]));
  };

  const results = [plural(player.wins, "win"), plural(player.draws, "draw"), plural(player.losses, "loss", "losses")];
  root.classList.add("lesson");
  root.replaceChildren(
    html("h2", {}, player.name),
    html("p", {}, `${plural(player.games, "game")}: ${results.join(", ")}`),
    figures,
    html("div", { class: "motifs" }, motifs("Most often allowed", player.allowed), motifs("Most often missed", player.missed)),
    html("h3", {}, "Deciding moments"),
    html("div", { class: "deciding" }, ...player.deciding.map(deciding)),
  );
}
