// The light and the dark theme.

const STORAGE_KEY = "botyard-theme";
const YEAR_SECONDS = 365 * 24 * 3600;

export const isDark = () => document.documentElement.dataset.theme === "dark";

/**
 * A colour of the current theme, by its name in style.css.
 * @param {"ink" | "quiet" | "line" | "panel" | "accent" | "bad"} name
 */
export function themeColour(name) {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);
}

/**
 * The theme that the user has chosen. A cookie holds for every port, and the viewer's port changes
 * with each run. A page from disk has no cookies.
 */
function storedTheme() {
  if (location.protocol === "file:") return localStorage.getItem(STORAGE_KEY);
  const cookie = document.cookie.split("; ").find((pair) => pair.startsWith(`${STORAGE_KEY}=`));
  return cookie?.split("=")[1] ?? null;
}

/** @param {string} theme */
function storeTheme(theme) {
  if (location.protocol === "file:") localStorage.setItem(STORAGE_KEY, theme);
  else document.cookie = `${STORAGE_KEY}=${theme}; path=/; max-age=${YEAR_SECONDS}; samesite=lax`;
}

/**
 * Gives the page the theme that the user has chosen, or else the system's.
 * @param {() => void} onChange
 * @returns {() => void} a function that switches to the other theme
 */
export function followTheme(onChange) {
  const prefersDark = matchMedia("(prefers-color-scheme: dark)");
  /** @type {string | null} */
  let chosen = null;
  try {
    chosen = storedTheme();
  } catch {
    // A browser may forbid all storage.
  }

  function applyTheme() {
    document.documentElement.dataset.theme = chosen ?? (prefersDark.matches ? "dark" : "light");
    onChange();
  }

  prefersDark.addEventListener("change", applyTheme);
  applyTheme();
  return () => {
    chosen = isDark() ? "light" : "dark";
    applyTheme();
    storeTheme(chosen);
  };
}
