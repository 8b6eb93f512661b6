// Brings a picture to life. Python draws every state as HTML. This module sends it the values of
// the controls, and shows the state that comes back: from a kernel, or from a recording.

const WIDGET = "application/vnd.jupyter.widget-view+json";
const CONTROL_KEYS = ["ArrowUp", "ArrowDown", "ArrowLeft", "ArrowRight", "Home", "End", " ", "Enter"];
const SLOW_MS = 1500;
const RETRY_MS = 3000;

// Change `node`'s children in place, so that focus and open folds last, and colours can fade.
function patch(node, model) {
  const wanted = [...model.childNodes];
  while (node.childNodes.length > wanted.length) node.lastChild.remove();
  wanted.forEach((next, place) => {
    const old = node.childNodes[place];
    if (!old) return node.append(next);
    if (old.nodeName !== next.nodeName) return old.replaceWith(next);
    if (old.nodeType !== Node.ELEMENT_NODE) return void (old.nodeValue = next.nodeValue);
    for (const name of old.getAttributeNames()) {
      if (name !== "open" && !next.hasAttribute(name)) old.removeAttribute(name);
    }
    for (const { name, value } of next.attributes) old.setAttribute(name, value);
    patch(old, next);
  });
}

function valueOf(input) {
  if (input.type === "checkbox") return input.checked;
  return input.type === "range" ? input.valueAsNumber : input.value;
}

// `element` holds a saved picture. `ask(values, {moved, again})` must lead to a call of `show`.
function mount(element, ask, { caption = "", whileDragging = false } = {}) {
  const root = element.querySelector(".liarlab");
  const [notice, area, status] = [".ll-notice", "fieldset", "[role=status]"].map((selector) =>
    root.querySelector(selector),
  );
  let values, slow;

  function enter(state, message) {
    clearTimeout(slow);
    root.dataset.state = state;
    notice.textContent = message;
    area.disabled = state === "stopped";
  }

  function moveControls() {
    for (const input of area.querySelectorAll("input")) {
      const value = values[input.name];
      if (input.type === "range") input.value = value;
      else input.checked = value === (input.type === "radio" ? input.value : true);
    }
  }

  function request(changes, how = {}) {
    values = { ...values, ...changes };
    moveControls();
    root.dataset.state = "asking";
    clearTimeout(slow);
    slow = setTimeout(() => enter("asking", "Waiting for an answer. A cell may be running."), SLOW_MS);
    ask(values, how);
  }

  root.addEventListener(whileDragging ? "input" : "change", ({ target }) =>
    request({ [target.name]: valueOf(target) }, { moved: target.name }),
  );
  root.addEventListener("click", ({ target }) => {
    if (target.dataset.set) request(JSON.parse(target.dataset.set));
    if ("again" in target.dataset) request({}, { again: true });
  });
  root.addEventListener("submit", (event) => event.preventDefault());
  // A notebook takes these keys to move between cells. Shift+Enter is still the notebook's.
  root.addEventListener("keydown", (event) => {
    const plain = !(event.shiftKey || event.ctrlKey || event.metaKey || event.altKey);
    if (plain && CONTROL_KEYS.includes(event.key)) event.stopPropagation();
  });

  return {
    show(state) {
      const template = document.createElement("template");
      template.innerHTML = state.html;
      patch(area, template.content);
      if (values) status.textContent = state.status; // the first state is no news
      values = state.values;
      moveControls();
      enter(state.failed ? "failed" : "ready", state.failed ? state.status : caption);
    },
    stop(message) {
      enter("stopped", message);
      status.textContent = message;
    },
  };
}

// Play what Panel.playable() wrote, with no kernel. After each move, `element` gets a
// "liarlab-state" event whose detail is the state.
export function play(element) {
  const recording = JSON.parse(element.querySelector("script").textContent);
  const names = Object.keys(recording.states[0].values);

  function recorded(values) {
    const state = recording.states.find((x) => names.every((name) => x.values[name] === values[name]));
    return state && { ...state, html: state.html.map((n) => recording.lines[n]).join("\n") };
  }

  function ask(values, { moved }) {
    // A big board is recorded one switch at a time.
    const alone = Object.fromEntries(names.map((name) => [name, name === moved && values[name]]));
    const state = recorded(values) ?? recorded(alone);
    panel.show(state);
    element.dispatchEvent(new CustomEvent("liarlab-state", { detail: state, bubbles: true }));
  }

  const panel = mount(element, ask, { caption: recording.caption, whileDragging: true });
  panel.show(recorded(recording.states[0].values));
}

// Keep the picture that is saved with the notebook up to date. The kernel cannot do it, since
// JupyterLab forgets which output is which when the page is reloaded.
function save(model) {
  const { saved, id } = model.get("state");
  for (const { outputs } of model.widget_manager?.context?.model?.cells ?? []) {
    for (let place = 1; place < (outputs?.length ?? 0); place++) {
      const isOurs = outputs.get(place - 1).data[WIDGET]?.model_id === id;
      if (isOurs && outputs.get(place).data["text/html"] !== saved["text/html"]) {
        outputs.set(place, { output_type: "display_data", data: saved, metadata: {} });
      }
    }
  }
}

// Can this kernel be reached, and does it still have the widget with this id?
function holds(kernel, id) {
  if (!kernel || kernel.isDisposed || /restarting|dead/.test(kernel.status)) return false;
  return kernel.connectionStatus === "connected" && kernel.hasComm(id);
}

function render({ model, el }) {
  el.innerHTML = model.get("state").saved["text/html"];
  el.classList.add("liarlab-live");
  // Undefined if the host hides it. There, a move that gets no answer only fades the verdicts.
  const connection = model.widget_manager?.kernel;
  const kernel = connection?.realKernel ?? connection; // VS Code's wrapper has a broken hasComm
  const signals = kernel ? [kernel.statusChanged, kernel.connectionStatusChanged, kernel.disposed] : [];
  let unanswered, live;

  // A move or its answer can be lost, as when the connection drops. The kernel ignores a repeat.
  const retry = setInterval(() => {
    if (unanswered && kernel?.status !== "busy") model.send(unanswered);
  }, RETRY_MS);

  const panel = mount(el, (values, { again }) => {
    unanswered = { values, again, asked: Math.random() };
    model.send(unanswered);
  });

  function show() {
    const state = model.get("state");
    if (unanswered && state.asked !== unanswered.asked) return; // the answer to an earlier move
    unanswered = null;
    panel.show(state);
    if (!live) panel.stop(model.get("when_stopped"));
  }

  function watchKernel() {
    const now = kernel === undefined || holds(kernel, model.get("state").id);
    if (now === live) return;
    [live, unanswered] = [now, null];
    show();
  }

  model.on("change:state", () => {
    show();
    save(model);
  });
  for (const signal of signals) signal.connect(watchKernel);
  watchKernel();
  return () => {
    clearInterval(retry);
    for (const signal of signals) signal.disconnect(watchKernel);
  };
}

// anywidget holds back the kernel's messages until this module has loaded. If that takes over two
// seconds, as it can in a busy browser, it drops them all for good. Now that the module is here,
// let the class that anywidget's model extends take them.
function initialize({ model }) {
  model.widget_manager?.get_model(model.get("state").id).then((widget) => {
    const base = Object.getPrototypeOf(widget.constructor).prototype;
    widget.comm?.on_msg(base._handle_comm_msg.bind(widget));
  });
}

export default { initialize, render };
