// The chunks of a match that the page has loaded.

import { LeftOutError } from "botyard/source.js";

/** A chunk of the largest matches takes about 10 MB. */
const MAX_CHUNKS = 16;

/**
 * @template Item
 * @typedef {object} Chunk
 * @property {number} version how far the match had got when the chunk was last asked for
 * @property {number} itemsVersion the same for the items that have arrived
 * @property {Item[]} [items] missing until they have arrived
 * @property {boolean} [isLeftOut] whether they never will
 * @property {Promise<Item[]>} [pending] the request that is under way
 */

/**
 * Loads chunks when they are asked for, and keeps those that were used last.
 * @template Item
 */
export class ChunkCache {
  /** @type {Map<string, Chunk<Item>>} in the order in which they were last used */
  #chunks = new Map();
  #onLoad;

  /** @param {() => void} onLoad */
  constructor(onLoad) {
    this.#onLoad = onLoad;
  }

  /**
   * The chunk as it is now. If it is older than `version`, loading it starts again.
   * @param {string} key
   * @param {number} version
   * @param {() => Promise<Item[]>} load
   */
  get(key, version, load) {
    const chunk = this.#chunks.get(key) ?? { version: -1, itemsVersion: -1 };
    this.#chunks.delete(key);
    this.#chunks.set(key, chunk);
    if (chunk.version < version && !chunk.pending) {
      chunk.version = version;
      chunk.pending = this.#fill(chunk, load);
    }
    if (this.#chunks.size > MAX_CHUNKS) {
      const [oldest] = this.#chunks.keys();
      this.#chunks.delete(oldest);
    }
    return chunk;
  }

  /**
   * @param {Chunk<Item>} chunk
   * @param {() => Promise<Item[]>} load
   */
  async #fill(chunk, load) {
    try {
      chunk.items = await load();
    } catch (error) {
      if (!(error instanceof LeftOutError)) throw error;
      chunk.isLeftOut = true;
    }
    chunk.itemsVersion = chunk.version;
    chunk.pending = undefined;
    this.#onLoad();
    return chunk.items ?? [];
  }
}
