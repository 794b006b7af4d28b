/** `desktop` or `code-server` when HERMES_EDITOR insists on one, else `auto`. */
export function editorChoice() {
  const choice = process.env.HERMES_EDITOR || 'auto';
  if (['auto', 'desktop', 'code-server'].includes(choice)) return choice;
  throw new Error(`HERMES_EDITOR is "${choice}". Set it to auto, desktop or code-server.`);
}
