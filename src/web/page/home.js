// The home screen, and choosing between it and the table by the address.

const HINTS = 3;
const table = new Table();
const setup = byId("setup");

function showFields() {
  byId("colour-field").hidden = byId("level-field").hidden = setup.elements.opponent.value !== "engine";
  byId("paste-field").hidden = setup.elements.start.value !== "pasted";
}

async function begin() {
  const { opponent, colour, level, start, pasted } = Object.fromEntries(new FormData(setup));
  const { warning, ...record } = await call("new", start === "pasted" ? { pasted } : start);
  const takesWhite = colour === "random" ? Math.random() < 0.5 : colour === "white";
  const engine = opponent === "engine" ? (takesWhite ? "black" : "white") : null;
  const tags = new Map(record.tags);
  if (tags.size === 0) tags.set("Date", new Date().toLocaleDateString("sv").replaceAll("-", "."));
  if (engine && !record.ending) {
    tags.set(takesWhite ? "Black" : "White", level ? `Kouprey (${level})` : "Kouprey");
    if (!tags.has(takesWhite ? "White" : "Black")) tags.set(takesWhite ? "White" : "Black", "You");
  }
  const game = {
    format: 1,
    id: newId(),
    record: { ...record, tags: [...tags] },
    engine,
    elo: level ? Number(level) : null,
    seed: Math.floor(Math.random() * 2 ** 32),
    hints: HINTS,
    flipped: engine === "white",
    showsBar: false,
    turnsBoard: false,
  };
  saveGame(game);
  history.pushState(null, "", `#${game.id}`);
  show(game, warning);
}

function listSaved() {
  const row = (game) => {
    const moves = Math.ceil(game.record.moves.length / 2);
    const title = `${playerName(game, "White")} – ${playerName(game, "Black")}, ${moves} move${moves === 1 ? "" : "s"}. ${game.status ?? ""}`;
    const remove = () => {
      if (confirm(`Delete this game?\n${title}`)) deleteGame(game.id);
      listSaved();
    };
    return html(
      "li",
      {},
      html("button", { class: "key resume", onclick: () => (location.hash = game.id) }, title),
      html("button", { class: "key", "aria-label": `Delete ${title}`, onclick: remove }, "×"),
    );
  };
  byId("saved-games").replaceChildren(...savedGames().map(row));
  byId("saved").hidden = !byId("saved-games").firstChild;
}

function show(game, message) {
  [byId("home").hidden, byId("game").hidden] = [Boolean(game), !game];
  byId("setup-error").textContent = "";
  table.open(game, message);
  if (game) return scrollTo(0, 0);
  showFields();
  listSaved();
  byId("begin").focus({ preventScroll: true });
}

setup.onchange = showFields;
setup.onsubmit = (event) => {
  event.preventDefault();
  begin().catch((error) => (byId("setup-error").textContent = error.message));
};
byId("leave").onclick = () => (location.hash = "new");
addEventListener("hashchange", () => show(loadGame(location.hash.slice(1))));

// The bare address, which is what a restarted server opens, brings back a game left unfinished.
const unfinished = !location.hash && savedGames().slice(0, 1).find((game) => game.record.moves.length > 0 && /to move/.test(game.status));
if (unfinished) history.replaceState(null, "", `#${unfinished.id}`);
show(loadGame(location.hash.slice(1)));
