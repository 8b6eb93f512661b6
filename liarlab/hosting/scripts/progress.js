// A learner's progress in this browser, for the kernels and for the front page.
//
// JupyterLite lets a kernel save files only over HTTPS, but a worker can always reach IndexedDB.
// Each entry is [file name, text]: what was appended to one file of the progress folder.
// Entries are only ever added, so two tabs cannot lose each other's.

const NAME = "Liarlab progress";
const STORE = "entries";

const result = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

/** Call `onEntry` with each entry so far, and with each that others add. Returns `append`. */
export async function followProgress(onEntry) {
  const opening = indexedDB.open(NAME);
  opening.onupgradeneeded = () => opening.result.createObjectStore(STORE, { autoIncrement: true });
  const database = await result(opening);
  const entries = await result(database.transaction(STORE).objectStore(STORE).getAll());
  entries.forEach((entry) => onEntry(...entry));

  const others = new BroadcastChannel(NAME);
  others.onmessage = ({ data }) => onEntry(...data);
  return function append(name, text) {
    const transaction = database.transaction(STORE, "readwrite");
    transaction.objectStore(STORE).add([name, text]);
    transaction.commit(); // now, and not when the cell that is running ends
    others.postMessage([name, text]);
  };
}
