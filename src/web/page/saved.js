// Games in the browser's storage, one entry each.

const SAVED = "kouprey.game.";
const FORMAT = 2;
const HINTS = 3;

const USUAL_SETTINGS = {
  /** Whether it is a game to play, and the side that the engine plays, with its level. */
  isPlayed: true,
  engine: null,
  elo: null,
  seed: 0,
  /** The engine does not move in a game that came from elsewhere until it is asked to. */
  waits: false,
  /** Whether taking moves back would lose more than can be played again. */
  hasNotes: false,
  /** How many hints are left, and those that have been given, by FEN. */
  hints: HINTS,
  hinted: {},
  flipped: false,
  showsBar: false,
  turnsBoard: false,
  showsLines: true,
  lines: 3,
};

/** The games that the browser has refused to store, by id. They last as long as the tab. */
const unsaved = new Map();

const newId = () => crypto.randomUUID().slice(0, 8);

function storedText(id) {
  try {
    return localStorage.getItem(SAVED + id);
  } catch {
    return null;
  }
}

/** The server reads records of either format; the rest of an entry is brought up to date here. */
function fromFirstFormat({ status = "", ...game }) {
  const { tags, moves, comments, source, ending } = game.record;
  const hasNotes = Boolean(source) || comments.some(Boolean) || /Won|drawn/.test(ending) || tags.length > 3;
  const summary = { tags: Object.fromEntries(tags), opening: moves.slice(0, 8).join(" "), plies: moves.length, status, isOver: !/to move/.test(status) };
  return { ...game, format: FORMAT, hasNotes, summary };
}

/** Null if there is none. An entry that makes no sense comes back as its id and its `damaged` text. */
function storedGame(id) {
  const text = storedText(id);
  if (text === null) return null;
  try {
    const entry = JSON.parse(text);
    const game = entry.format === 1 ? fromFirstFormat(entry) : entry;
    if (game.format === FORMAT && game.record.rules && game.summary.tags) return { ...USUAL_SETTINGS, ...game, id };
  } catch {}
  return { id, damaged: text };
}

const loadGame = (id) => unsaved.get(id) ?? storedGame(id);

/** The latest first. */
function savedGames() {
  const ids = new Set(unsaved.keys());
  try {
    for (const key of Object.keys(localStorage)) if (key.startsWith(SAVED)) ids.add(key.slice(SAVED.length));
  } catch {}
  return [...ids].map(loadGame).sort((a, b) => (b.saved ?? 0) - (a.saved ?? 0));
}

/** Returns the game as it now stands, whether the browser took it or not. */
function saveGame(game) {
  const [stored, revised] = [storedGame(game.id), { ...game, revision: newId(), saved: Date.now() }];
  try {
    // While this tab could not save, another may have. Its version stays as a game of its own.
    if (stored && stored.revision !== game.revision) localStorage.setItem(SAVED + newId(), storedText(game.id));
    localStorage.setItem(SAVED + game.id, JSON.stringify(revised));
    unsaved.delete(game.id);
    return revised;
  } catch {
    return unsaved.set(game.id, { ...game, saved: revised.saved }).get(game.id);
  }
}

/** Deleting makes room, so the games that were refused are tried again. */
function deleteGame(id) {
  unsaved.delete(id);
  if (storedText(id) !== null) localStorage.removeItem(SAVED + id);
  [...unsaved.values()].forEach(saveGame);
}

/** For a game that cannot be opened: its entry, as a file. */
const offerEntry = (id) => offerFile(new Blob([storedText(id) ?? JSON.stringify(unsaved.get(id))]), `kouprey-${id}.json`);

addEventListener("beforeunload", (event) => unsaved.size > 0 && event.preventDefault());
