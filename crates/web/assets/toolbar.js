// The top of the page: who plays, and the button that copies a link.

import { find, make, setText } from "botyard/dom.js";

const MAX_NAMES = 8;
const CONFIRMATION_MILLIS = 2500;

let confirmationTimer = 0;

/**
 * @param {string[]} names
 * @param {string} seed
 */
export function showSubtitle(names, seed) {
  const listed = names.length > MAX_NAMES ? [`${names.length} players`] : names;
  // A right-to-left name would otherwise change places with its neighbours.
  const parts = listed.flatMap((name) => [make("bdi", {}, name), " · "]);
  const subtitle = make("span", {}, ...parts, `seed ${seed}`);
  const shown = find("subtitle");
  if (shown.textContent !== subtitle.textContent) shown.replaceChildren(subtitle);
}

/** Copies the page's address, and says whether that has worked. */
export async function copyAddress() {
  const confirmation = find("copied");
  try {
    await navigator.clipboard.writeText(location.href);
    setText(confirmation, "Link copied");
  } catch {
    // Browsers let only secure pages use the clipboard.
    setText(confirmation, "Copy it from the address bar");
  }
  clearTimeout(confirmationTimer);
  confirmationTimer = setTimeout(() => setText(confirmation, ""), CONFIRMATION_MILLIS);
}
