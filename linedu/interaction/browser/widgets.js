// How the viewer treats the ipywidgets models around it.

const SYNC_AFTER = 500; // ms of rest

/** Sending throws once the kernel is gone. No answer comes, and the stage then says so. */
function tell(send) {
  try {
    send();
  } catch (error) {
    console.debug(error);
  }
}

/**
 * A request carries its own settings, so Python's copy of a control can wait for the hand to rest.
 * Each message would wake the server, the kernel and the status bar, all ahead of the next frame.
 */
function syncAtRest(widget, ...traits) {
  const sync = () => widget.comm_live && widget.save(widget.pick(traits), { patch: true });
  widget.save_changes = () => {
    clearTimeout(widget.syncing);
    widget.syncing = setTimeout(tell, SYNC_AFTER, sync);
  };
}

/** JupyterLab keeps a closed comm as long as its kernel, and through it the model and its views. */
function freeOnClose(widget) {
  widget.off("comm:close", cutLoose).on("comm:close", cutLoose);
}

function cutLoose() {
  this.comm.on_msg(Function.prototype);
  this.comm.on_close(Function.prototype);
}
