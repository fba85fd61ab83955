// Keeping a tab's place through a reload. A browser that refuses starts from the usual place.

function rememberPlace(key, place) {
  try {
    sessionStorage.setItem(`kouprey.place.${key}`, JSON.stringify(place));
  } catch {}
}

function recallPlace(key) {
  try {
    return JSON.parse(sessionStorage.getItem(`kouprey.place.${key}`));
  } catch {
    return null;
  }
}
