// Shows the matches of a student's page in a frame, one at a time.

/** @param {Element | null} element */
const asTemplate = (element) => /** @type {HTMLTemplateElement} */ (element);

const frame = document.createElement("iframe");
frame.title = "The match";

/** @type {HTMLButtonElement | null} */
let pressed = null;

/**
 * The address of the viewer's page with the answers of one match in it.
 * @param {string} id the id of the template that holds the answers
 */
function pageOf(id) {
  const viewer = asTemplate(document.getElementById("viewer")).content.textContent ?? "";
  const answers = asTemplate(document.getElementById(id)).innerHTML;
  const end = viewer.lastIndexOf("</body>");
  const parts = [viewer.slice(0, end), answers, viewer.slice(end)];
  return URL.createObjectURL(new Blob(parts, { type: "text/html" }));
}

function closeMatch() {
  if (!pressed) return;
  frame.remove();
  URL.revokeObjectURL(frame.src);
  pressed.textContent = "Watch";
  pressed.ariaExpanded = "false";
  pressed = null;
}

/** @param {HTMLButtonElement} button */
function toggleMatch(button) {
  const wasOpen = pressed === button;
  closeMatch();
  if (wasOpen) return;
  const { answers = "", link = "" } = button.dataset;
  frame.src = pageOf(answers) + link;
  button.after(frame);
  button.textContent = "Close";
  button.ariaExpanded = "true";
  pressed = button;
  frame.scrollIntoView({ block: "nearest" });
  frame.focus();
}

for (const button of document.querySelectorAll("button")) {
  button.hidden = false;
  button.addEventListener("click", () => toggleMatch(button));
}
