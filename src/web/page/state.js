// The one state that the page is drawn from, and the requests that follow it.

const RETRY_MILLIS = 1500;

const state = {
  /** "home", "files", "setup" or "game". */
  screen: null,
  /** What went wrong last, or what was done. */
  message: "",
  /** The saved entry of the game on the table, and whether it is being analysed and not played. */
  game: null,
  isAnalysis: false,
  /** The server's view of the game's record, and the node that is on the board. */
  tree: null,
  node: null,
  /** While a move is being added: the node that it is added `to`, and in `moves` its coordinates if known. */
  adding: null,
  /** Earlier and undone versions of the record. */
  past: [],
  future: [],
  /** The engine's latest lines, with the position that they are for. */
  thought: null,
  /** The tree whose last position a hint is being found for. */
  hintWanted: null,
  /** The review under way, and the puzzle being tried. */
  review: null,
  lesson: null,
  /** The games of a file, and a position being set up. */
  file: null,
  setup: null,
};

/** Each brings one part of the page, or one request, into line with the state. */
const followers = [];
let updates = 0;

function update(changes = {}) {
  Object.assign(state, changes);
  // An update made by a follower is drawn when the present round is over.
  if (updates++ > 0) return;
  try {
    for (; updates > 0; updates--) followers.forEach((follow) => follow(state));
  } finally {
    updates = 0;
  }
}

const say = (message) => update({ message });
const fail = (error) => error.name !== "AbortError" && say(error.message);
const pause = (millis) => new Promise((resolve) => setTimeout(resolve, millis));

/**
 * Keeps `work` running for as long as `wanted(state)` gives the same thing, and abandons it, which
 * stops any search, as soon as that changes. While the server is away, it tries again.
 */
function runWhile(wanted, work) {
  let controller = null;
  const run = async (signal) => {
    try {
      await work(signal);
    } catch (error) {
      if (signal.aborted) return;
      fail(error);
      if (error.message !== UNREACHABLE) return;
      await pause(RETRY_MILLIS);
      if (!signal.aborted) run(signal);
    }
  };
  const restart = onChange((key) => {
    controller?.abort();
    controller = key ? new AbortController() : null;
    if (key) run(controller.signal);
  });
  // Requests go out first, so that the server works while the page is drawn.
  followers.unshift(() => restart(wanted(state) || null));
}
