// Where a match's data comes from: the server, or an exported page itself.

const isExported = document.getElementById("opening") !== null;

/**
 * @param {string} path
 * @returns {Promise<any>} `null` for a match that is not there
 */
export async function load(path) {
  if (!isExported) return (await fetch(path)).json();
  const packed = atob(document.getElementById(path)?.textContent ?? "");
  const bytes = new Blob([Uint8Array.from(packed, (character) => character.charCodeAt(0))]);
  return new Response(bytes.stream().pipeThrough(new DecompressionStream("gzip"))).json();
}
