// The light and the dark theme.

export const isDark = () => document.documentElement.dataset.theme === "dark";

/**
 * A colour of the current theme, by its name in style.css.
 * @param {"ink" | "quiet" | "line" | "panel" | "accent" | "bad"} name
 */
export function themeColour(name) {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);
}

/**
 * Makes the page follow the system's theme.
 * @param {() => void} onChange
 * @returns {() => void} a function that switches to the other theme
 */
export function followTheme(onChange) {
  /** @param {boolean} wantsDark */
  function setTheme(wantsDark) {
    document.documentElement.dataset.theme = wantsDark ? "dark" : "light";
    onChange();
  }

  const prefersDark = matchMedia("(prefers-color-scheme: dark)");
  prefersDark.addEventListener("change", () => setTheme(prefersDark.matches));
  setTheme(prefersDark.matches);
  return () => setTheme(!isDark());
}
