// Start reveal.js, play the recorded boards, and make each slide as large as will fit.

const { play } = await import(document.querySelector("[data-panel]").dataset.panel);
document.querySelectorAll(".liarlab-recorded").forEach(play);
// A cell's output comes at the next key press, so that the room can guess it first.
document.querySelectorAll("section.code .output").forEach((x) => x.classList.add("fragment"));
for (const text of document.querySelectorAll(".code .output pre")) {
  text.classList.toggle("long", text.textContent.split("\n").length > 24);
}

function fit() {
  const frame = Reveal.getCurrentSlide().querySelector(".frame");
  const content = frame.firstElementChild;
  for (let zoom = 2.2; zoom > 0.6; zoom -= 0.05) {
    content.style.zoom = zoom;
    if (frame.scrollHeight <= frame.clientHeight && frame.scrollWidth <= frame.clientWidth) break;
  }
}

Reveal.on("ready", fit);
Reveal.on("slidechanged", fit);
document.addEventListener("liarlab-state", fit);
document.addEventListener("toggle", fit, true);
// A control that kept the focus after a click would take the arrow keys.
document.addEventListener("pointerup", () => setTimeout(() => document.activeElement.blur(), 50));

Reveal.initialize({
  width: 1280,
  height: 720,
  margin: 0.06,
  center: false,
  display: "flex",
  hash: true,
  slideNumber: "c/t",
  transition: "none",
  scrollActivationWidth: null,
  plugins: [RevealNotes],
});
