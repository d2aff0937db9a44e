import { effect, signal } from "@preact/signals";

const KEY = "keepstone-theme";

/** "light", "dark", or empty to follow the system. */
export const theme = signal(localStorage.getItem(KEY) ?? "");

effect(() => {
  document.documentElement.dataset.theme = theme.value;
  if (theme.value) localStorage.setItem(KEY, theme.value);
  else localStorage.removeItem(KEY);
});
