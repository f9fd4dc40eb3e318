// Keeps the parts of a page that are marked `data-live` up to date.

const PAUSE_MS = 3000;

async function refresh() {
  const page = await (await fetch(location.href)).text();
  // The styles in its head bear another nonce, which the browser would complain of.
  const fresh = new DOMParser().parseFromString(page.slice(page.lastIndexOf("<body>")), "text/html");
  for (const part of document.querySelectorAll("[data-live]")) {
    const replacement = fresh.getElementById(part.id);
    const isInUse = getSelection()?.isCollapsed === false;
    if (replacement && !replacement.isEqualNode(part) && !isInUse) part.replaceWith(replacement);
  }
}

while (document.querySelector("[data-live]")) {
  await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
  // A server that is restarting is asked again next time.
  if (!document.hidden) await refresh().catch(() => {});
}

export {};
