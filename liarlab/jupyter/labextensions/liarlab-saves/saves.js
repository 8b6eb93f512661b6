// A save of a file waits until the one before it has ended.
//
// JupyterLab starts an autosave even while a slow save is under way. The second then finds what the
// first wrote, takes it for another program's work, and offers to reload, which drops the last edits.
{
  const queued = new WeakSet(); // several views may share one context

  function queueSaves(_widget, context) {
    if (queued.has(context)) return;
    queued.add(context);
    const save = context.save.bind(context);
    let last = Promise.resolve();
    let waiting = null; // one is enough: it writes whatever the editor holds when it starts
    const start = () => {
      waiting = null;
      if (!context.isDisposed) return save();
    };
    context.save = () => (waiting ??= last = last.then(start, start));
  }

  const plugin = {
    id: "liarlab-saves:plugin",
    autoStart: true,
    activate({ docRegistry }) {
      for (const editor of ["Notebook", "Editor"]) {
        docRegistry.addWidgetExtension(editor, { createNew: queueSaves });
      }
    },
  };

  // What JupyterLab asks of a prebuilt extension. This one imports nothing, so it needs no bundler.
  (window._JUPYTERLAB ??= {})["liarlab-saves"] = {
    init() {},
    get: async () => () => ({ __esModule: true, default: plugin }),
  };
}
