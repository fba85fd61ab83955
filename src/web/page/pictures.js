// The panel that cycles through the player's pictures. They are never sent anywhere.

{
  const SECONDS_EACH = 8;
  const panel = byId("pictures");
  const image = panel.querySelector("img");
  let [pictures, shown] = [[], -1];

  const next = () => {
    image.hidden = pictures.length === 0;
    if (image.hidden) return;
    shown = (shown + 1) % pictures.length;
    Object.assign(image, pictures[shown]);
  };

  panel.querySelector("input").onchange = (event) => {
    pictures.forEach(({ src }) => URL.revokeObjectURL(src));
    pictures = [...event.target.files].map((file) => ({ src: URL.createObjectURL(file), alt: file.name }));
    shown = -1;
    next();
  };
  image.onclick = next;
  setInterval(() => panel.open && next(), 1000 * SECONDS_EACH);
}
