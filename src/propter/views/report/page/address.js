// The view is kept after the # in the address, so that a link or a reload shows the same.

/** @returns {Address} */
export const readAddress = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

/** @param {Address} address */
export function linkTo(address) {
  const given = Object.entries(address).filter(([, value]) => value);
  return `#${given.map(([key, value]) => `${key}=${encodeURIComponent(value)}`).join("&")}`;
}

/** @param {Address} address @param {boolean} isNewPage whether Back should return from it */
export function writeAddress(address, isNewPage = false) {
  if (location.protocol === "about:") return; // in a notebook's frame, the page has no address
  history[isNewPage ? "pushState" : "replaceState"](null, "", linkTo(address));
}
