// Gives the commands that play the matches of a report that is opened from disk. They have the
// folder's path as the browser knows it, so they still work after the folder has been moved.

const COPIED_MILLIS = 1500;

const dialog = /** @type {HTMLDialogElement} */ (document.querySelector("#watch-match"));

/** A path that begins with a drive is one of Windows. */
const DRIVE = /^[a-z]:/i;

/** The folder that this page lies in, or `FOLDER` if someone has put the page on a server. */
function folderPath() {
  if (location.protocol !== "file:") return "FOLDER";
  const path = decodeURIComponent(new URL(".", location.href).pathname);
  const hasDrive = DRIVE.test(path.slice(1));
  return path.slice(hasDrive ? 1 : 0, -1) || "/";
}

/** @param {string} path */
function asShellWord(path) {
  if (/^[\w.:/-]+$/.test(path)) return path;
  // Double quotes are the only ones that both PowerShell and cmd know.
  return DRIVE.test(path) ? `"${path}"` : `'${path.replaceAll("'", "'\\''")}'`;
}

/**
 * Puts a path into each command that takes one of this kind, as one word of a shell.
 * @param {"folder" | "replay"} kind
 * @param {string} path
 */
function showPath(kind, path) {
  const word = asShellWord(path);
  for (const element of document.querySelectorAll(`[data-path=${kind}]`)) {
    element.textContent = word;
  }
}

/** @param {MouseEvent} event */
function showMatch(event) {
  const link = event.target instanceof Element && event.target.closest("a[data-replay]");
  if (!link) return;
  event.preventDefault();
  showPath("replay", `${folderPath()}/${link.getAttribute("data-replay")}`);
  const title = /** @type {Element} */ (dialog.querySelector("[data-match]"));
  title.textContent = link.textContent;
  dialog.showModal();
}

/** @param {Element} command */
function offerCopy(command) {
  const text = /** @type {Element} */ (command.querySelector("pre"));
  const button = /** @type {HTMLElement} */ (command.querySelector("button"));
  button.hidden = false;
  button.addEventListener("click", async () => {
    try {
      await navigator.clipboard.writeText(text.textContent ?? "");
      button.textContent = "Copied";
    } catch {
      // A browser may keep a page from the clipboard. The reader can still copy what is selected.
      getSelection()?.selectAllChildren(text);
      button.textContent = "Selected";
    }
    setTimeout(() => (button.textContent = "Copy"), COPIED_MILLIS);
  });
}

showPath("folder", folderPath());
for (const command of document.querySelectorAll(".command")) offerCopy(command);
document.addEventListener("click", showMatch);
dialog.querySelector(".close")?.addEventListener("click", () => dialog.close());

export {};
