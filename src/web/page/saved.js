// Games in the browser's storage, one entry each. The address names the game that a tab shows.

const SAVED = "kouprey.game.";

const newId = () => crypto.randomUUID().slice(0, 8);

function loadGame(id) {
  try {
    const game = JSON.parse(localStorage.getItem(SAVED + id));
    return game?.format === 1 ? game : null;
  } catch {
    return null;
  }
}

function savedGames() {
  try {
    const ids = Object.keys(localStorage).filter((key) => key.startsWith(SAVED));
    return ids.map((key) => loadGame(key.slice(SAVED.length))).filter(Boolean).sort((a, b) => b.saved - a.saved);
  } catch {
    return [];
  }
}

/** Returns whether it worked. If another tab has changed the game, this one goes on as a copy. */
function saveGame(game) {
  const stored = loadGame(game.id);
  if (JSON.stringify(stored) === JSON.stringify(game)) return true;
  const copy = { ...game, id: stored && stored.revision !== game.revision ? newId() : game.id, revision: newId(), saved: Date.now() };
  try {
    localStorage.setItem(SAVED + copy.id, JSON.stringify(copy));
  } catch {
    return false;
  }
  if (copy.id !== game.id) history.replaceState(null, "", `#${copy.id}`);
  Object.assign(game, copy);
  return true;
}

const deleteGame = (id) => localStorage.removeItem(SAVED + id);
