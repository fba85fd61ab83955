// Asking the player.

/** Opens a dialog, and gives the value of the button that closes it, or "". */
function ask(dialog) {
  // The tap that opened it ends in a click on whatever is now under the finger.
  let pressed = null;
  dialog.onpointerdown = (event) => (pressed = event.target);
  dialog.onclick = (event) => {
    if (!pressed && event.detail > 0) event.preventDefault();
    else if (pressed === dialog && dialog.id === "question") dialog.close();
  };
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => (dialog.onclose = () => resolve(dialog.returnValue)));
}

/** `choices` has what to show for each value. */
function askWhich(question, choices) {
  setText("asked", question);
  const button = ([value, content]) => html("button", { class: "key", value }, ...[content].flat());
  byId("choices").replaceChildren(...Object.entries(choices).map(button));
  return ask(byId("question"));
}
