// The panel that cycles through the player's pictures. They are kept in the browser and sent nowhere.

{
  const SECONDS_EACH = 8;
  const panel = byId("pictures");
  const image = panel.querySelector("img");
  let [pictures, shown] = [[], -1];

  const next = () => {
    reveal({ "next-picture": pictures.length > 0, "forget-pictures": pictures.length > 0 });
    shown = pictures.length > 0 ? (shown + 1) % pictures.length : -1;
    Object.assign(image, pictures[shown]);
  };

  const show = (files = []) => {
    pictures.forEach(({ src }) => URL.revokeObjectURL(src));
    pictures = files.map((file) => ({ src: URL.createObjectURL(file), alt: file.name }));
    shown = -1;
    next();
  };

  /** Makes one request of the store, and resolves once that is on disk. */
  const inStore = (request) =>
    new Promise((resolve, reject) => {
      const opening = indexedDB.open("kouprey");
      opening.onupgradeneeded = () => opening.result.createObjectStore("pictures");
      opening.onerror = reject;
      opening.onsuccess = () => {
        const transaction = opening.result.transaction("pictures", "readwrite");
        const made = request(transaction.objectStore("pictures"));
        transaction.oncomplete = () => resolve(made.result);
        transaction.onabort = reject;
      };
    });

  const keep = async (files) => {
    await inStore((store) => store.put(files, "all")).catch(() => say("This browser will not keep the pictures past a reload."));
    show(files);
  };

  panel.querySelector("input").onchange = ({ target }) => target.files.length > 0 && keep([...target.files]);
  onClicks({ "next-picture": next, "forget-pictures": () => keep([]) });
  setInterval(() => panel.open && next(), 1000 * SECONDS_EACH);
  inStore((store) => store.get("all")).then(show, () => show());
}
