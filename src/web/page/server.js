// Asking the server.

const UNREACHABLE = "Kouprey is not answering. Start it again with kouprey play.";
/** A search's first depths come faster than they can be drawn or read. */
const BATCH_MILLIS = 200;
const LARGEST_FILE = 64 << 20;

function unreachable(error) {
  throw error.name === "AbortError" ? error : new Error(UNREACHABLE);
}

/** `body` is a file's bytes, or else goes as JSON. */
async function post(path, body, signal) {
  const isFile = body instanceof Uint8Array;
  const sent = isFile ? { body: new Blob([body]) } : { headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(`/api/${path}`, { method: "POST", signal, ...sent }).catch(unreachable);
  if (state.message === UNREACHABLE) say("");
  if (response.status === 422) throw new Error("The saved game is damaged.");
  if (!response.ok) throw new Error(response.status === 413 ? "That is more than the limit of 1 MB." : await response.text());
  return response;
}

const call = async (path, body, signal) => (await post(path, body, signal)).json().catch(unreachable);

/** Gives `onMessages` the lines of JSON in an answer: the first at once, and the rest in batches. */
async function listen(path, body, signal, onMessages) {
  const reader = (await post(path, body, signal)).body.pipeThrough(new TextDecoderStream()).getReader();
  for (let rest = ""; ; ) {
    const { value, done } = await reader.read().catch(unreachable);
    signal.throwIfAborted();
    if (done) return;
    const lines = (rest + value).split("\n");
    rest = lines.pop();
    if (lines.length === 0) continue;
    onMessages(lines.map((line) => JSON.parse(line)));
    await pause(BATCH_MILLIS);
  }
}

/** A node's position, or one some moves further on, as a search takes it. */
function spotOf(node, movesAhead = []) {
  return { start: state.tree.root.fen, moves: [...lineTo(node).map((each) => each.uci), ...movesAhead], rules: state.game.record.rules };
}

function offerFile(blob, name) {
  const href = URL.createObjectURL(blob);
  html("a", { href, download: name }).click();
  URL.revokeObjectURL(href);
}
