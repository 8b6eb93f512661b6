// A file is open in one tab at a time.
//
// All tabs share one store. If two had a notebook open, the one that was left behind would save its
// old text, and JupyterLab's "File Changed" dialog takes Shift+Enter for "Overwrite".

export function keepEachFileInOneTab(app) {
  const tabs = new BroadcastChannel("Liarlab files");
  const { contents } = app.serviceManager;
  const editors = () => [...app.shell.widgets("main")].filter((widget) => widget.context);
  const editorsOf = (path) => editors().filter((editor) => editor.context.path === path);

  const announced = new WeakSet();
  function announce() {
    for (const { context } of editors().filter((editor) => !announced.has(editor.context))) {
      announced.add(context);
      tabs.postMessage({ opened: context.path });
    }
  }
  app.shell.layoutModified.connect(announce);
  announce();

  async function handOver(path) {
    const open = editorsOf(path);
    if (!open.length) return;
    const { context } = open[0];
    showNotice(path); // first, so that no key reaches the editor any more
    await context.ready;
    if (context.model.dirty) {
      const stored = await contents.get(path, { content: false });
      // This tab may have been asleep while the other one worked. Then both versions are kept.
      const isBehind = stored.last_modified !== context.contentsModel.last_modified;
      const copy = path.replace(/(\.\w+)?$/, `-other-tab-${Date.now()}$1`);
      const isNotebook = stored.type === "notebook";
      await contents.save(isBehind ? copy : path, {
        type: stored.type,
        format: isNotebook ? "json" : "text",
        content: isNotebook ? context.model.toJSON() : context.model.toString(),
      });
      if (!isBehind) tabs.postMessage({ saved: path });
    }
    open.forEach((editor) => editor.dispose()); // its kernel lives on
  }

  async function reload(path) {
    const context = editorsOf(path)[0]?.context;
    await context?.ready;
    await context?.revert();
  }

  tabs.onmessage = ({ data }) => (data.opened ? handOver(data.opened) : reload(data.saved));

  const handedOver = new Set();
  const notice = document.getElementById("liarlab-other-tab");
  function showNotice(path) {
    handedOver.add(path);
    notice.querySelector("code").textContent = [...handedOver].join(", ");
    notice.returnValue = "";
    if (!notice.open) notice.showModal();
  }
  notice.addEventListener("close", () => {
    if (notice.returnValue === "here") {
      handedOver.forEach((path) => app.commands.execute("docmanager:open", { path }));
    }
    handedOver.clear();
  });
}
