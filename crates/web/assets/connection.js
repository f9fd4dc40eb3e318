// Asks the server about the match. No answer about another match is ever passed on.

import { sleep } from "botyard/dom.js";
import { showProblem } from "botyard/notice.js";

const RETRY_MILLIS = 1000;
const UNREACHABLE = "Botyard does not answer, so only what has been loaded can be shown.";
const REPLACED = "Botyard was started anew or has another match at this address now.";
const DROPPED = "Botyard no longer keeps this match, so only what has been loaded can be shown.";

/** @type {string | null} what the server calls the match of the first answer */
let identity = null;
/** @type {Map<string, string>} why each path that is still wanted has had no answer */
const problems = new Map();

/**
 * @param {string} path
 * @param {boolean} mayBeNull
 * @returns {Promise<{answer: unknown} | {problem: string}>}
 */
async function tryToFetch(path, mayBeNull) {
  try {
    const response = await fetch(path);
    if (!response.ok) {
      const isText = response.headers.get("content-type")?.startsWith("text/plain");
      const cause = isText ? await response.text() : `error ${response.status}`;
      return { problem: `Botyard cannot show this match: ${cause}` };
    }
    const answered = response.headers.get("botyard-match");
    identity ??= answered;
    if (answered !== identity) return { problem: REPLACED };
    const answer = await response.json();
    return answer === null && !mayBeNull ? { problem: DROPPED } : { answer };
  } catch {
    return { problem: UNREACHABLE };
  }
}

/**
 * The answer at a path. Until it comes, the page says why not, and asks again.
 * @param {string} path
 * @param {{mayBeNull: boolean}} options whether a match that is not there is an answer
 */
export async function fetchAnswer(path, { mayBeNull }) {
  for (;;) {
    const outcome = await tryToFetch(path, mayBeNull);
    if ("problem" in outcome) problems.set(path, outcome.problem);
    else problems.delete(path);
    showProblem([...problems.values()].at(-1) ?? null);
    if ("answer" in outcome) return outcome.answer;
    await sleep(RETRY_MILLIS);
  }
}
