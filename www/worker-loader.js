// A worker runs the page's own module. Its first message brings that, compiled, with the address of its glue.

/** @type {MessageEvent[]} */
const early = [];

self.onmessage = (event) => {
  if (early.push(event) === 1) {
    start(event.data).catch(reportError);
  }
};

/** @param {[string, WebAssembly.Module]} code */
async function start([glue, module]) {
  const { initSync } = await import(glue);
  self.onmessage = null;
  initSync({ module });
  for (const { data } of early.splice(0).slice(1)) {
    dispatchEvent(new MessageEvent("message", { data }));
  }
}
