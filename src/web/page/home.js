// The home screen: starting a game, and the list of saved ones.

const newGameForm = byId("new-game");
let isStarting = false;

/** Runs one start at a time, so that a double click makes one game. */
async function startOnce(start) {
  if (isStarting) return;
  isStarting = true;
  await start().catch(fail);
  isStarting = false;
}

/** Saves a new game as the form describes it, opens it, and returns its id. */
async function begin({ record, warning }, isPlayed = newGameForm.elements.opponent.value !== "analyse") {
  const { opponent, colour, level, ...form } = Object.fromEntries(new FormData(newGameForm));
  const takesWhite = colour === "random" ? Math.random() < 0.5 : colour === "white";
  const engine = isPlayed && opponent === "engine" ? (takesWhite ? "black" : "white") : null;
  const game = { ...USUAL_SETTINGS, format: FORMAT, id: newId(), isPlayed, engine, flipped: engine === "white" };
  Object.assign(game, { elo: level ? Number(level) : null, seed: Math.floor(Math.random() * 2 ** 32) });

  record.rules = Object.fromEntries(HOUSE_RULES.map((rule) => [rule, isPlayed && rule in form]));
  let tree = treeOf(await call("game", { record }));
  const isBrought = tree.end.ply > 0;
  if (isPlayed && !isBrought) {
    const names = engine ? [[capital(engine), engineName(game)], [takesWhite ? "White" : "Black", "You"]] : [];
    const tags = [["Date", new Date().toLocaleDateString("sv").replaceAll("-", ".")], ...names];
    tree = treeOf(await call("game", { record, edit: { kind: "tags", tags } }));
  }
  saveGame({ ...game, record: tree.record, summary: summaryOf(tree), waits: isBrought, hasNotes: isBrought });
  navigate(game.id, warning);
  return game.id;
}

async function submitChoices() {
  const { opponent, start, pasted } = Object.fromEntries(new FormData(newGameForm));
  if (start === "setup") return navigate("setup");
  if (start !== "pasted") return begin({ record: await call("new", start) });
  if (opponent === "analyse" && !pasted.trim()) return begin({ record: await call("new", "standard") });
  return openFile(new Blob([pasted]));
}

function offerToPlay(fen) {
  Object.entries({ opponent: "engine", start: "pasted", pasted: fen }).forEach(([name, value]) => (newGameForm.elements[name].value = value));
  newGameForm.elements.colour.value = fen.includes(" w ") ? "white" : "black";
  navigate("new");
}

function drawSavedGame(game) {
  const { id, summary, saved, isPlayed } = game;
  let content = [html("b", {}, "This game cannot be read"), html("small", {}, "It is damaged, or from a later Kouprey. Press to download it as it is.")];
  if (summary) {
    const when = new Date(saved).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
    const facts = [isPlayed ? summary.status.replace(/\.$/, "") : "Analysis", count(Math.ceil(summary.plies / 2), "move"), unsaved.has(id) ? "Not saved in this browser" : `Saved ${when}`];
    content = drawHeading(summary.tags, summary.opening, facts.join(" · "));
  }
  const row = html("button", { class: "row", onclick: () => (summary ? navigate(id) : offerEntry(id)) }, ...content);
  const remove = async () => {
    if (!(await askWhich(`Delete this game? ${content[0].textContent}`, { "": "Keep it", yes: "Delete" }))) return;
    deleteGame(id);
    drawSavedGames();
    byId("begin").focus({ preventScroll: true });
  };
  return html("li", {}, row, html("button", { class: "key", "aria-label": `Delete ${content[0].textContent}`, onclick: remove }, "×"));
}

function drawSavedGames() {
  byId("saved-games").replaceChildren(...savedGames().map(drawSavedGame));
  reveal({ saved: byId("saved-games").firstChild });
}

const onArrivingHome = onChange((isHome) => isHome && drawSavedGames());
addEventListener("storage", () => state.screen === "home" && drawSavedGames());

followers.push(({ screen, message }) => {
  onArrivingHome(screen === "home");
  if (screen !== "home") return;
  const { opponent, start } = Object.fromEntries(new FormData(newGameForm));
  reveal({ "colour-field": opponent === "engine", "level-field": opponent === "engine", "rules-field": opponent !== "analyse", "paste-field": start === "pasted" });
  setText("begin", start === "setup" ? "Set up the board" : opponent === "analyse" ? "Analyse" : "Play");
  setText("home-error", message);
});

newGameForm.onchange = ({ target }) => {
  if (target.value === "analyse" && newGameForm.elements.start.value === "standard") newGameForm.elements.start.value = "pasted";
  update();
};
newGameForm.onsubmit = (event) => {
  event.preventDefault();
  startOnce(submitChoices);
};
