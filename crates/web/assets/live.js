// Keeps the parts of a page that are marked `data-live` up to date.

const PAUSE_MILLIS = 3000;

async function refresh() {
  const response = await fetch(location.href);
  const html = await response.text();
  // The styles in the head have another nonce, which the browser would complain of.
  const body = html.slice(html.lastIndexOf("<body>"));
  const fresh = new DOMParser().parseFromString(body, "text/html");
  const hasSelection = getSelection()?.isCollapsed === false;
  if (hasSelection) return;
  for (const part of document.querySelectorAll("[data-live]")) {
    const replacement = fresh.getElementById(part.id);
    if (replacement && !replacement.isEqualNode(part)) part.replaceWith(replacement);
  }
}

while (document.querySelector("[data-live]")) {
  await new Promise((resolve) => setTimeout(resolve, PAUSE_MILLIS));
  // A server that is restarting is asked again next time.
  if (!document.hidden) await refresh().catch(() => {});
}

export {};
