// What the course adds to JupyterLite's page. templates/lab.html has the markup.

import { keepEachFileInOneTab } from "./one-tab.js";

const PHONE = matchMedia("(max-width: 760px)");
const pause = () => new Promise((resolve) => setTimeout(resolve, 200));

// JupyterLite names a download by its whole path, which a browser turns into notebooks_01-….ipynb.
function nameDownloadsLikeTheirFiles() {
  const rename = ({ target }) => {
    if (target.download) target.download = target.download.split("/").pop();
  };
  document.addEventListener("click", rename, { capture: true });
}

function hideTheFileListOnAPhone(app) {
  const hide = () => PHONE.matches && app.shell.collapseLeft();
  app.shell.currentChanged.connect(hide);
  // A link to a lesson opens it, and then shows it in the file list.
  app.commands.commandExecuted.connect((_, { id, result }) => {
    if (id === "docmanager:show-in-file-browser") result.then(hide);
  });
  app.restored.then(hide);
}

async function showPythonLoading(app) {
  const banner = document.getElementById("liarlab-loading");
  const bar = banner.querySelector("progress");
  const amount = banner.querySelector("span");
  new BroadcastChannel("Liarlab download").onmessage = ({ data: { done, total } }) => {
    const isHere = done >= total;
    amount.textContent = isHere ? "starting it" : `${Math.floor(done)} of ${Math.ceil(total)} MB`;
    if (isHere) bar.removeAttribute("value");
    else bar.value = done / total;
  };

  const running = new WeakSet();
  for (; ; await pause()) {
    if (!app.shell.currentWidget) continue; // the lesson has yet to open
    const session = app.shell.currentWidget.sessionContext;
    const kernel = session?.session?.kernel;
    if (kernel?.status === "idle") running.add(kernel);
    else if (kernel?.status.endsWith("starting")) running.delete(kernel);
    banner.hidden = kernel ? running.has(kernel) : session?.kernelDisplayStatus !== "initializing";
  }
}

nameDownloadsLikeTheirFiles();
while (!window.jupyterapp) await pause();
const app = window.jupyterapp;
showPythonLoading(app);
hideTheFileListOnAPhone(app);
await app.restored;
keepEachFileInOneTab(app);
