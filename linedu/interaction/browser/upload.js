// Hands a chosen file to Python. One that is too large would close Jupyter's websocket, and with it
// every widget on the page, so then only its name and size are sent.
export default {
  render({ model, el }) {
    const input = Object.assign(document.createElement("input"), { type: "file" });
    input.ariaLabel = "upload a table";
    input.onchange = async () => {
      const [file] = input.files;
      if (!file) return;
      const content = file.size <= model.get("most_bytes") ? [await file.arrayBuffer()] : [];
      model.send({ name: file.name, size: file.size }, undefined, content);
      input.value = ""; // so that the same file, once mended, can be chosen again
    };
    input.hidden = true;
    const button = Object.assign(document.createElement("button"), { textContent: "Upload a table" });
    button.className = "jupyter-widgets jupyter-button widget-button mod-primary";
    button.onclick = () => input.click();
    el.append(button, input);
  },
};
