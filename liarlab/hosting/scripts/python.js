// What JupyterLite's kernel loads in place of Pyodide. It loads the real one, reports how much has
// arrived, and gives Python the learner's progress.

import { loadPyodide as load } from "./static/pyodide/pyodide.mjs";
import { followProgress } from "./progress.js";

const MEGABYTE = 1e6;

export async function loadPyodide({ totalBytes, ...options }) {
  reportDownloads(totalBytes);
  const indexURL = new URL("static/pyodide/", import.meta.url).href;
  const pyodide = await load({ ...options, indexURL });
  // Each look into the learner's folder is a request to the page, so imports try that folder last.
  pyodide.runPython("import sys; sys.path.remove(''); sys.path.append(''); del sys");

  const folder = "/progress";
  pyodide.FS.mkdir(folder);
  const append = await followProgress((name, text) =>
    pyodide.FS.writeFile(`${folder}/${name}`, text, { flags: "a" }),
  );
  pyodide.registerJsModule("browser_progress", { folder, append });
  return pyodide;
}

function reportDownloads(totalBytes) {
  const page = new BroadcastChannel("Liarlab download");
  const realFetch = self.fetch;
  let bytes = 0;
  const count = (chunk) => {
    bytes = Math.min(bytes + chunk.length, totalBytes);
    page.postMessage({ done: bytes / MEGABYTE, total: totalBytes / MEGABYTE });
  };
  self.fetch = async (...request) => {
    const response = await realFetch(...request);
    if (bytes < totalBytes) response.clone().body?.pipeTo(new WritableStream({ write: count }));
    return response;
  };
}
