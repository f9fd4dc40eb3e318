// The exact text of what a hive was sent, from the short form of `wire/codec.rs`.

/**
 * @import { RequestContext } from "botyard/painter.js"
 * @import { AntsScene, AntsStaticScene } from "./scenes.js"
 */

const TILES = ["water", "empty", "food", "home", "hill", "friend", "foe"];
const AREA_TILES = 25;
const LETTERS_PER_ANT = Math.ceil(AREA_TILES / 2);
const FIRST_LETTER = "(".charCodeAt(0);

/** @param {string} letters two tiles in each */
function unpackArea(letters) {
  const codes = [...letters].map((letter) => letter.charCodeAt(0) - FIRST_LETTER);
  const numbers = codes.flatMap((code) => [code % TILES.length, Math.floor(code / TILES.length)]);
  return numbers.slice(0, AREA_TILES).map((number) => TILES[number]);
}

/**
 * @param {string} letters what each of the seat's ants saw
 * @param {RequestContext<AntsStaticScene, AntsScene>} context
 */
export function unpackRequest(letters, { staticScene, scene, seat }) {
  const [hillX, hillY] = staticScene.hills[seat];
  const ants = scene.colonies[seat].ants.map(([x, y, food], index) => {
    const area = unpackArea(letters.slice(index * LETTERS_PER_ANT, (index + 1) * LETTERS_PER_ANT));
    return { xcoord: x - hillX, ycoord: y - hillY, food, area };
  });
  return JSON.stringify({ action: "round", count: ants.length, ants });
}
