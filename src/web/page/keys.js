// Keys at the table. A character that can start a move goes to the box, so no shortcut is one of those.

const STARTS_A_MOVE = /^[a-hKQRBNOkqrno0]$/;
/** The controls that keys press. */
const SHORTCUTS = { z: "undo", y: "redo", x: "flip", "?": "hint", v: "analyse", j: "next-mistake", l: "showsLines", p: "promote", w: "comment", Delete: "delete" };

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (state.screen !== "game" || document.querySelector("dialog[open]")) return;
  if (key === "Escape") return target.blur();
  if (isTyping(event)) return;
  if (STARTS_A_MOVE.test(key)) return byId("typed").focus({ preventScroll: true });
  const focused = { m: byId("typed"), s: board.root.querySelector("[tabindex='0']") }[key];
  if (!focused && !SHORTCUTS[key]) return;
  event.preventDefault();
  if (focused) focused.focus();
  else if (byId(SHORTCUTS[key]).offsetParent) byId(SHORTCUTS[key]).click();
});
