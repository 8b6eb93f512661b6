// On every page: play the recorded boards, and pick out the next lesson on the chosen route.

import { play } from "./panel.js";
import { followProgress } from "./progress.js";

document.querySelectorAll(".liarlab-recorded").forEach(play);

followProgress((name, text) => {
  if (name !== "route.answers") return;
  for (const step of document.querySelectorAll("strong[data-routes]")) {
    step.classList.toggle("yours", step.dataset.routes.split(" ").includes(text.trim()));
  }
});
