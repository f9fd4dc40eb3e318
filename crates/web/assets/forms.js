// What scripts add to a contest's forms. Every form also works without them.

/** After this long a form can be sent again, as its page may have been stopped from loading. */
const BUSY_MILLIS = 10_000;
const COPIED_MILLIS = 1500;

/**
 * Ignores the second click of a double click, which may land on a button of the next page.
 * @param {MouseEvent} event
 */
function ignoreSecondClick(event) {
  const isOnButton = event.target instanceof Element && event.target.closest("form button");
  if (isOnButton && event.detail > 1) event.preventDefault();
}

/** @param {SubmitEvent} event */
function submitOnce(event) {
  const form = /** @type {HTMLFormElement} */ (event.target);
  if (form.method !== "post") return;
  if (form.ariaBusy) return event.preventDefault();
  form.ariaBusy = "true";
  if (form.matches(".upload")) {
    event.preventDefault();
    upload(form);
  } else {
    setTimeout(() => (form.ariaBusy = null), BUSY_MILLIS);
  }
}

/**
 * Sends a file and shows how far it has come. After an error the file is still chosen.
 * @param {HTMLFormElement} form
 */
async function upload(form) {
  const input = /** @type {HTMLInputElement} */ (form.querySelector("input[type=file]"));
  const bar = /** @type {HTMLProgressElement} */ (form.querySelector("progress"));
  const output = /** @type {HTMLOutputElement} */ (form.querySelector("output"));
  output.className = "quiet";
  output.value = "";
  bar.value = 0;
  bar.hidden = false;
  try {
    await checkFile(input);
    const request = await post(form, (share) => {
      bar.value = share;
      output.value = share < 1 ? "" : "It is sent, and waits to be stored.";
    });
    location.assign(pageAfter(request));
  } catch (error) {
    output.className = "bad";
    output.value = /** @type {Error} */ (error).message;
  }
  bar.hidden = true;
  form.ariaBusy = null;
}

/** @param {HTMLInputElement} input */
async function checkFile(input) {
  const [file] = input.files ?? [];
  const mostBytes = Number(input.dataset.mostBytes);
  if (file.size > mostBytes) throw new Error(`An upload may have up to ${mostBytes >> 20} MiB.`);
  try {
    await file.slice(0, 1).arrayBuffer();
  } catch {
    throw new Error("The file has changed since you chose it, or is a folder. Choose it again.");
  }
}

/**
 * @param {HTMLFormElement} form
 * @param {(share: number) => void} onProgress
 * @returns {Promise<XMLHttpRequest>} the request, once it is answered
 */
function post(form, onProgress) {
  const request = new XMLHttpRequest();
  request.open("POST", form.action);
  request.upload.onprogress = (event) => onProgress(event.loaded / event.total);
  return new Promise((resolve, reject) => {
    request.onload = () => resolve(request);
    request.onerror = () => reject(new Error("The connection broke. It is safe to upload again."));
    request.send(new FormData(form));
  });
}

/**
 * The address of the page that a form has led to. If that page shows an error, this throws it.
 * @param {XMLHttpRequest} request
 */
function pageAfter(request) {
  const template = document.createElement("template");
  template.innerHTML = request.responseText;
  const page = template.content;
  const isEntered = page.querySelector("#notice[role=status]") !== null;
  if (isEntered) return request.responseURL;
  const cause = page.querySelector("main [role=alert], #notice")?.textContent;
  throw new Error(cause ?? `The server answers with status ${request.status}. Try again.`);
}

/**
 * Has the deadline typed in the reader's own time zone.
 * @param {Element} form
 */
function useOwnTimeZone(form) {
  const time = /** @type {HTMLInputElement} */ (form.querySelector("[name=time]"));
  const offset = /** @type {HTMLInputElement} */ (form.querySelector("[name=offset]"));
  const zone = /** @type {Element} */ (form.querySelector(".zone"));
  zone.textContent = `your time zone (${Intl.DateTimeFormat().resolvedOptions().timeZone})`;
  if (time.dataset.instant) {
    const instant = new Date(time.dataset.instant);
    const shifted = new Date(instant.getTime() - 60_000 * instant.getTimezoneOffset());
    time.value = shifted.toISOString().slice(0, "2030-06-30T18:00".length);
  }
  form.addEventListener("submit", () => {
    const minutesWest = new Date(time.value).getTimezoneOffset();
    const size = new Date(60_000 * Math.abs(minutesWest)).toISOString().slice(11, 16);
    offset.value = (minutesWest > 0 ? "-" : "+") + size;
  });
}

/** @param {HTMLElement} button */
function offerCopy(button) {
  const label = button.textContent;
  button.hidden = false;
  button.addEventListener("click", async () => {
    await navigator.clipboard.writeText(button.dataset.copy ?? "");
    button.textContent = "Copied";
    setTimeout(() => (button.textContent = label), COPIED_MILLIS);
  });
}

document.addEventListener("click", ignoreSecondClick);
document.addEventListener("submit", submitOnce);
// A notice stays in sight only until its reader scrolls on.
for (const type of ["wheel", "touchmove"]) {
  const release = () => document.getElementById("notice")?.classList.add("seen");
  document.addEventListener(type, release, { once: true, passive: true });
}
for (const form of document.querySelectorAll("form.deadline")) useOwnTimeZone(form);
// A page without TLS has no clipboard. A click still selects a whole token there.
if (isSecureContext) {
  for (const button of document.querySelectorAll("[data-copy]")) {
    offerCopy(/** @type {HTMLElement} */ (button));
  }
}

export {};
