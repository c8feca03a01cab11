// Small helpers over the DOM. Text only ever enters it as text nodes, never as markup.

export const byId = (id) => document.getElementById(id);

export function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.filter(Boolean));
  return node;
}

/** Fills a select, if the page has it, from a map of values to labels. */
export function setOptions(id, labels) {
  byId(id)?.replaceChildren(...[...labels].map(([value, label]) => new Option(label, value)));
}

/** Drawing replaces buttons, so the keyboard's focus passes to the new one with the same id. */
export function keepingFocus(draw) {
  const { id } = document.activeElement;
  draw();
  if (id) byId(id)?.focus({ preventScroll: true });
}

/** Puts off `draw` while its section is out of sight, so that the first screen waits for nothing. */
export function whenVisible(id, draw) {
  let pending;
  const observer = new IntersectionObserver((entries) => {
    if (!entries.at(-1).isIntersecting) return;
    observer.disconnect();
    draw(pending);
  });
  return (argument) => {
    pending = argument;
    observer.observe(byId(id));
  };
}

export function download(name, type, text) {
  const href = URL.createObjectURL(new Blob([text], { type }));
  element("a", { href, download: name }).click();
  URL.revokeObjectURL(href);
}

export async function copyCommand(button) {
  const code = button.previousElementSibling;
  getSelection().selectAllChildren(code);
  try {
    await navigator.clipboard.writeText(code.textContent);
    button.textContent = "Copied";
  } catch {
    button.textContent = "Selected"; // a page served over plain HTTP has no clipboard
  }
  setTimeout(() => (button.textContent = "Copy"), 1500);
}
