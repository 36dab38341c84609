// The page's one Python, in a worker: started by the first run, and again after a stop.

let worker = null;
let ready = false;
let job = null;

/**
 * Run a program and its check; a run that is still going is stopped. Resolves to the fields of
 * mlalgos.check.Outcome, or to a status of "stopped", "unavailable" or "crashed".
 * `listener` may have `progress(fraction)`, `started()` and `output(text)`.
 */
export function run(addresses, program, check, listener = {}) {
  if (ready) stop();
  else finish({ status: "stopped" }); // The download goes on, for the new run.
  return new Promise((resolve) => {
    job = { program, check, listener, resolve };
    if (ready) return send();
    listener.progress?.(0);
    if (!worker) launch(addresses);
  });
}

/** Busy Python cannot hear a message, so the only way to stop it is to end its worker. */
export function stop() {
  if (job) discard({ status: "stopped" });
}

function launch(addresses) {
  const launched = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
  const fail = (message) => discard({ status: ready ? "crashed" : "unavailable", message });
  const handlers = {
    progress: (fraction) => job?.listener.progress?.(fraction),
    ready() {
      ready = true;
      send();
    },
    output: (text) => job?.listener.output?.(text),
    // Only the end of its worker is sure to free all that a program took.
    outcome: (outcome) => (/MemoryError/.test(outcome.message) ? discard : finish)(outcome),
    failure: fail,
  };
  // An ended worker's last messages may still arrive.
  launched.onmessage = ({ data }) => worker === launched && handlers[data.type](data.value);
  launched.onerror = (event) => worker === launched && fail(event.message ?? "");
  launched.postMessage({ addresses });
  worker = launched;
}

function send() {
  job.listener.started?.();
  worker.postMessage({ program: job.program, check: job.check });
}

function finish(outcome) {
  job?.resolve(outcome);
  job = null;
}

function discard(outcome) {
  worker?.terminate();
  worker = null;
  ready = false;
  finish(outcome);
}
