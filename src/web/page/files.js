// Opening a paste or a file, and picking one of its games.

const ROWS_AT_ONCE = 100;
const LISTED_TAGS = ["White", "Black", "Event", "Date", "Result"];

/** `isPlayed` is left out to follow the form. */
async function openFile(blob, isPlayed) {
  if (blob.size > LARGEST_FILE) throw new Error(`That is more than the limit of ${LARGEST_FILE >> 20} MB for a file.`);
  const bytes = new Uint8Array(await blob.arrayBuffer());
  const { games, warning } = await call("file", bytes);
  if (games.length === 1) {
    const picked = await call("file/0", bytes);
    return begin({ ...picked, warning: picked.warning ?? warning }, isPlayed);
  }
  const rows = games.map((fields, index) => ({ index, fields, text: fields.join(" ").toLowerCase() }));
  byId("filter").value = "";
  update({ file: { name: blob.name ?? "Pasted games", bytes, rows, isPlayed, opened: new Map(), filter: "", shown: ROWS_AT_ONCE } });
  navigate("file", warning);
}

/** A game that was picked before opens with all that has been added to it since. */
async function pickGame(index) {
  const { bytes, opened, isPlayed } = state.file;
  if (opened.has(index) && loadGame(opened.get(index))) return navigate(opened.get(index));
  opened.set(index, await begin(await call(`file/${index}`, bytes), isPlayed));
}

function drawFileRow({ index, fields }) {
  const tags = Object.fromEntries(LISTED_TAGS.map((name, at) => [name, fields[at]]));
  const content = fields.length > 1 ? drawHeading(tags) : [html("b", {}, fields[0])];
  return html("li", { value: index + 1 }, html("button", { class: "row", onclick: () => startOnce(() => pickGame(index)) }, ...content));
}

const drawFile = onChange(({ name, rows, filter, shown }) => {
  const words = filter.toLowerCase().split(/\s+/);
  const found = rows.filter(({ text }) => words.every((word) => text.includes(word)));
  setText("file-name", name);
  setText("file-count", (found.length < rows.length ? `${found.length.toLocaleString("en")} of ` : "") + count(rows.length, "game"));
  byId("file-games").replaceChildren(...found.slice(0, shown).map(drawFileRow));
  reveal({ "more-games": found.length > shown });
});

followers.push(({ screen, file, game, message }) => {
  reveal({ "back-to-file": file && [...file.opened.values()].includes(game?.id) });
  if (screen !== "files") return;
  drawFile(file);
  setText("file-error", message);
});

byId("filter").oninput = ({ target }) => update({ file: { ...state.file, filter: target.value, shown: ROWS_AT_ONCE } });
byId("file-input").onchange = async ({ target }) => {
  if (target.files[0]) await startOnce(() => openFile(target.files[0]));
  target.value = "";
};
onClicks({
  "more-games": () => {
    const { shown } = state.file;
    update({ file: { ...state.file, shown: shown + ROWS_AT_ONCE } });
    byId("file-games").children[shown].firstChild.focus();
  },
  "back-to-file": () => navigate("file"),
  "leave-file": () => navigate("new"),
});

// A file dropped anywhere is for analysis, except on the input that takes pictures.
const isGameDrop = ({ dataTransfer, target }) => dataTransfer.types.includes("Files") && !target.closest?.("#pictures");
addEventListener("dragover", (event) => isGameDrop(event) && event.preventDefault());
addEventListener("drop", (event) => {
  if (!isGameDrop(event)) return;
  event.preventDefault();
  const { files } = event.dataTransfer;
  if (files.length === 1) startOnce(() => openFile(files[0], false));
  else say("Drop one file at a time.");
});
