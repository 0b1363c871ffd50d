import { byId } from "dom";

let isDark = matchMedia("(prefers-color-scheme: dark)").matches;

byId("theme").addEventListener("click", () => {
  isDark = !isDark;
  document.documentElement.style.colorScheme = isDark ? "dark" : "light";
});
