// Choosing the screen by the address: #new, #file, #setup, #ID or #ID/analyse.

/** What has the focus on arriving at each screen. */
const FIRST_CONTROL = { home: "begin", files: "filter", setup: "setup-done" };

function follow(address, message = "") {
  const [name, mode] = address.split("/");
  const found = name ? loadGame(name) : null;
  const game = found?.summary ? found : null;
  const screen = game ? "game" : ({ file: state.file && "files", setup: "setup" }[name] ?? "home");
  if (screen === "home" && !["", "new", "file"].includes(name)) {
    message = found ? "That game cannot be read. It is listed under Your games." : "No game is saved under that address in this browser.";
  }
  const setup = state.setup ?? { fen: START_FEN, tool: "move", flipped: false };
  const isNewScreen = screen !== state.screen || game?.id !== state.game?.id;
  update({ screen, setup, message, ...putOnTable(game, Boolean(game) && (mode === "analyse" || !game.isPlayed)) });
  scrollTo(0, 0);
  if (isNewScreen) byId(FIRST_CONTROL[screen])?.focus({ preventScroll: true });
}

function navigate(address, message) {
  history.pushState(null, "", `#${address}`);
  follow(address, message ?? "");
}

// This comes first, so that the others measure a screen that is showing.
followers.unshift(({ screen }) => reveal(Object.fromEntries(["home", "files", "setup", "game"].map((id) => [id, id === screen]))));
addEventListener("hashchange", () => follow(location.hash.slice(1)));

// The bare address, which is what a restarted server opens, brings back a game left unfinished.
const [latest] = location.hash ? [] : savedGames();
if (latest?.isPlayed && latest.summary.plies > 0 && !latest.summary.isOver) history.replaceState(null, "", `#${latest.id}`);
follow(location.hash.slice(1));
