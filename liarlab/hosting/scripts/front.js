// The front page's three steps, and its list of lessons, which follows the learner's progress.

import { followProgress } from "./progress.js";

const all = (selector) => [...document.querySelectorAll(selector)];
const switchOf = (lie) => document.querySelector(`.stage input[name="${lie}"]`);

const steps = all(".steps li");
const moral = document.querySelector(".moral");

function showSteps() {
  const next = steps.find((step) => switchOf(step.dataset.lie).checked);
  for (const step of steps) {
    step.querySelector("button").ariaPressed = !switchOf(step.dataset.lie).checked;
    step.classList.toggle("next", step === next);
  }
  const untested = all(".stage .ll-check.ll-untested").length;
  moral.classList.toggle("end", untested === 3);
  moral.textContent = lessonOf(untested);
}

function lessonOf(untested) {
  if (document.querySelector('[data-test="OR test"] .ll-fail')) {
    return "Only now, with no lie left at all, does the OR test go red.";
  }
  if (!untested) return "The OR test is green, and each of its four checks catches a lie.";
  if (untested === 3) return "The OR test still passes. For three checks out of four, it tests nothing.";
  return `It still passes. But ${untested === 1 ? "one check is" : "two checks are"} now untested.`;
}

for (const step of steps) {
  step.querySelector("button").addEventListener("click", () => switchOf(step.dataset.lie).click());
}
document.addEventListener("liarlab-state", showSteps);
showSteps();

const solved = new Set();
const start = document.querySelector(".start .button");

function showLessons() {
  const route = document.querySelector("[name=route]:checked").value;
  let next;
  for (const lesson of all(".lessons li")) {
    const exercises = lesson.dataset.exercises.split(" ");
    const done = exercises.filter((id) => solved.has(id)).length;
    lesson.hidden = route !== "all" && !lesson.dataset.routes.split(" ").includes(route);
    lesson.querySelector(".ticks").textContent = done ? `✓ ${done} of ${exercises.length}` : "";
    if (!lesson.hidden && done < exercises.length) next ??= lesson;
  }
  if (solved.size && next) {
    start.href = next.querySelector(".ways a").href;
    start.textContent = `Go on with ${next.querySelector("h3 a").textContent}`;
  }
}

const append = await followProgress((name, text) => {
  if (!name.includes(".")) solved.add(name);
  if (name === "route.answers") all("[name=route]").forEach((x) => (x.checked = x.value === text.trim()));
  showLessons();
});
document.querySelector(".routes").addEventListener("change", ({ target }) => {
  append("route.answers", `${target.value}\n`);
  showLessons();
});
