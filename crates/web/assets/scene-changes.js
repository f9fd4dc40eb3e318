// Makes a scene from the one before it. `scene_changes.rs` in `botyard-core` writes the changes.

/**
 * @typedef {["set", string, unknown]
 *   | ["splice", string, number, number, unknown[]]
 *   | ["shift", string, string]} Change each with the path of the part that it changes
 * @typedef {Record<string, any>} Part an object or an array in a scene
 */

const FIRST_SHIFT_LETTER = "@".charCodeAt(0);

/**
 * @param {number[]} numbers
 * @param {string} letter the three differences, each plus one, as the digits of a number in base 3
 */
function shifted([first, second, third], letter) {
  const code = letter.charCodeAt(0) - FIRST_SHIFT_LETTER;
  const difference = (/** @type {number} */ place) => (Math.floor(code / place) % 3) - 1;
  return [first + difference(9), second + difference(3), third + difference(1)];
}

/**
 * The scene after these changes. It shares every part that they leave alone with `scene`.
 * @param {unknown} scene
 * @param {Change[]} changes
 * @returns {unknown}
 */
export function changedScene(scene, changes) {
  /** @type {Set<Part>} the parts that belong to the new scene alone */
  const copies = new Set();
  /**
   * @param {Part} parent
   * @param {string} key
   * @returns {Part}
   */
  function ownPart(parent, key) {
    const part = parent[key];
    if (!copies.has(part)) {
      parent[key] = Array.isArray(part) ? part.slice() : { ...part };
      copies.add(parent[key]);
    }
    return parent[key];
  }

  const root = { scene };
  for (const change of changes) {
    const keys = ["scene", ...change[1].split(".")];
    const key = keys[keys.length - 1];
    const parent = keys.slice(0, -1).reduce(ownPart, /** @type {Part} */ (root));
    if (change[0] === "set") {
      parent[key] = change[2];
    } else if (change[0] === "splice") {
      ownPart(parent, key).splice(change[2], change[3], ...change[4]);
    } else {
      parent[key] = [...change[2]].map((letter, index) => shifted(parent[key][index], letter));
    }
  }
  return root.scene;
}
