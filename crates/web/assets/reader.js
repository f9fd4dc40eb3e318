// Fills in what only the reader's browser knows: its time zone, and the address it has used.

const UNITS = /** @type {const} */ ([
  ["day", 86_400],
  ["hour", 3600],
  ["minute", 60],
  ["second", 1],
]);

// The pages are in English, and so are their dates.
const locale = navigator.languages.find((language) => /^en(-[A-Z]{2})?$/.test(language));
const format = new Intl.DateTimeFormat(locale ?? "en-GB", {
  year: "numeric",
  month: "short",
  day: "numeric",
  hour: "numeric",
  minute: "2-digit",
  timeZoneName: "short",
});

/** How far the server's clock is ahead of the reader's, which may be wrong. */
const clockOffset = (() => {
  const serverTime = document.querySelector("[data-server-time]")?.getAttribute("data-server-time");
  const [navigation] = performance.getEntriesByType("navigation");
  const { responseStart } = /** @type {PerformanceNavigationTiming} */ (navigation ?? {});
  const sinceResponse = performance.now() - (responseStart ?? 0);
  return serverTime ? Date.parse(serverTime) + sinceResponse - Date.now() : 0;
})();

/**
 * The two largest units of a time span, as in `2 days 3 hours left`.
 * @param {number} seconds
 */
function timeLeft(seconds) {
  const largest = UNITS.findIndex(([, length]) => seconds >= length);
  if (largest < 0) return "no time left";
  const parts = [];
  let rest = seconds;
  for (const [unit, length] of UNITS.slice(largest, largest + 2)) {
    const count = Math.floor(rest / length);
    rest -= count * length;
    parts.push(`${count} ${unit}${count === 1 ? "" : "s"}`);
  }
  return `${parts.join(" ")} left`;
}

/**
 * Changes an element's text only if it differs, so that a selection in it survives.
 * @param {Element} element
 * @param {string} text
 */
function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** @param {ParentNode} page */
function showTimeLeft(page) {
  for (const element of page.querySelectorAll("[data-until]")) {
    const end = Date.parse(element.getAttribute("data-until") ?? "");
    setText(element, timeLeft((end - Date.now() - clockOffset) / 1000));
  }
}

/** @param {ParentNode} page */
function adapt(page) {
  for (const time of page.querySelectorAll("time")) {
    setText(time, format.format(new Date(time.dateTime)));
  }
  for (const address of page.querySelectorAll("[data-server-url]")) {
    setText(address, location.origin);
  }
  showTimeLeft(page);
}

adapt(document);
document.addEventListener("fresh-page", (event) =>
  adapt(/** @type {CustomEvent} */ (event).detail),
);
setInterval(() => showTimeLeft(document), 1000);

export {};
