// Keeps the parts of a page that are marked `data-live` up to date.
//
// A part is changed in place and never replaced, because the browser keeps the focus, the scroll
// positions and what was typed in the elements themselves. Elements with an id move with it.

const PAUSE_MILLIS = 3000;
const LONGEST_PAUSE_MILLIS = 15_000;
/** A page says that it is out of date when a response takes longer than this. */
const SLOW_MILLIS = 5000;
const TIMEOUT_MILLIS = 30_000;
/** After a refresh, a page rests for this many times as long as that has kept the browser busy. */
const REST_FACTOR = 4;

const notice = document.createElement("p");
let lastUpdate = new Date();
/** The ETag of the response that the page shows, if the server gives one. */
let shownVersion = "";
let busyMillis = 0;

/**
 * What tells a node from its siblings. Nodes with equal keys are paired in their order.
 * @param {Node} node
 */
function keyOf(node) {
  if (node instanceof HTMLAnchorElement) return `A=${node.getAttribute("href")}`;
  if (node instanceof HTMLFormElement) return `FORM=${node.getAttribute("action")?.split("?")[0]}`;
  return node instanceof Element ? `${node.nodeName}#${node.id}` : node.nodeName;
}

/**
 * Makes a node equal to a fresh one that has the same key.
 * @param {Node} node
 * @param {Node} fresh
 */
function update(node, fresh) {
  if (node.isEqualNode(fresh)) return;
  if (!(node instanceof Element && fresh instanceof Element)) {
    node.nodeValue = fresh.nodeValue;
    return;
  }
  // A form is the reader's: it may be half filled in, or on its way to the server.
  if (node instanceof HTMLFormElement) return;
  updateAttributes(node, fresh);
  updateChildren(node, fresh);
}

/**
 * @param {Element} element
 * @param {Element} fresh
 */
function updateAttributes(element, fresh) {
  for (const name of new Set([...element.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    // The reader decides which details are open.
    if (name === "open" || value === element.getAttribute(name)) continue;
    if (value === null) element.removeAttribute(name);
    else element.setAttribute(name, value);
  }
}

/**
 * @param {Element} parent
 * @param {Element} fresh
 */
function updateChildren(parent, fresh) {
  const unpaired = Map.groupBy(parent.childNodes, keyOf);
  const children = [...fresh.childNodes].map((freshChild) => {
    const child = unpaired.get(keyOf(freshChild))?.shift();
    if (child) update(child, freshChild);
    return child ?? freshChild;
  });
  for (const child of [...unpaired.values()].flat()) child.remove();
  arrange(parent, children);
}

/**
 * Puts children into this order. Moving a node takes the focus from it, so the one that has the
 * focus stays, and the others move around it.
 * @param {Element} parent
 * @param {ChildNode[]} children
 */
function arrange(parent, children) {
  let next = parent.firstChild;
  for (const child of children) {
    const stays = child === next || child.contains(document.activeElement);
    if (stays) next = child.nextSibling;
    else parent.insertBefore(child, next);
  }
}

/** @param {Element} part */
function hasSelection(part) {
  const selection = getSelection();
  return selection?.isCollapsed === false && selection.getRangeAt(0).intersectsNode(part);
}

/** @param {string} reason why the page is out of date, or nothing if it is not */
function showStale(reason) {
  const time = lastUpdate.toLocaleTimeString("en-GB");
  const text = reason && `${reason} This page is as of ${time}.`;
  if (notice.textContent !== text) notice.textContent = text;
}

/** Gives the server's response for this page, or throws why it cannot. */
async function fetchFresh() {
  const signal = AbortSignal.timeout(TIMEOUT_MILLIS);
  const response = await fetch(location.href, { signal });
  if (!response.ok) throw new Error(`The server answers with error ${response.status}.`);
  return { version: response.headers.get("ETag") ?? "", html: await response.text() };
}

/** @param {string} html */
function parse(html) {
  // A parsed document would have the browser complain of its styles, which have another nonce.
  const template = document.createElement("template");
  template.innerHTML = html;
  const fresh = template.content;
  if (!fresh.querySelector("main")) throw new Error("The server answers with another page.");
  return fresh;
}

/**
 * Updates the live parts, and says whether it could update them all.
 * @param {DocumentFragment} fresh
 */
function show(fresh) {
  // Other scripts change the fresh page as they have changed this one.
  document.dispatchEvent(new CustomEvent("fresh-page", { detail: fresh }));
  document.title = fresh.querySelector("title")?.text ?? document.title;
  let isHeldBack = false;
  for (const part of document.querySelectorAll("[data-live]")) {
    const freshPart = fresh.getElementById(part.id);
    if (!freshPart || freshPart.isEqualNode(part)) continue;
    if (hasSelection(part)) isHeldBack = true;
    else update(part, freshPart);
  }
  return !isHeldBack;
}

async function refresh() {
  const { version, html } = await fetchFresh();
  const began = performance.now();
  const isCurrent = (version !== "" && version === shownVersion) || show(parse(html));
  busyMillis = performance.now() - began;
  shownVersion = isCurrent ? version : "";
  if (isCurrent) lastUpdate = new Date();
  showStale(isCurrent ? "" : "Updates wait while you have text selected.");
}

/** Refreshes the page, and says whether that has worked. */
async function tryRefresh() {
  const slowTimer = setTimeout(() => showStale("The server is slow to answer."), SLOW_MILLIS);
  try {
    await refresh();
    return true;
  } catch (error) {
    // The browser's own errors are of other classes, and their words are for programmers.
    const isOwn = error instanceof Error && error.constructor === Error;
    showStale(`${isOwn ? error.message : "The server cannot be reached."} Trying again.`);
    return false;
  } finally {
    clearTimeout(slowTimer);
  }
}

/**
 * Waits for so long, or until the page is shown again.
 * @param {number} millis
 */
function pause(millis) {
  return new Promise((resolve) => {
    const signal = AbortSignal.timeout(millis);
    signal.addEventListener("abort", resolve);
    document.addEventListener("visibilitychange", resolve, { signal });
  });
}

async function keepFresh() {
  notice.id = "stale";
  notice.role = "status";
  document.body.append(notice);
  let pauseMillis = PAUSE_MILLIS;
  while (document.querySelector("[data-live]")) {
    await pause(pauseMillis);
    if (document.hidden) continue;
    const hasWorked = await tryRefresh();
    const wanted = hasWorked ? Math.max(PAUSE_MILLIS, REST_FACTOR * busyMillis) : 1.5 * pauseMillis;
    pauseMillis = Math.min(wanted, LONGEST_PAUSE_MILLIS);
  }
}

if (document.querySelector("[data-live]")) keepFresh();

export {};
