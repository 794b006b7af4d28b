import type { Shell } from '../../core/turn/reviewer';
import { runInShell } from '../../node/runInShell';
import type { Choices } from '../workspace/choices';

/** Allowed commands are among the user's choices, where no repository can write. */
export function editorShell(choices: Choices, keeper: string): Shell {
  return {
    isAllowed: ({ line, folder }) =>
      choices.current.commands.some((each) => each.line === line && each.folder === folder),
    allow: ({ line, folder }) => choices.update({ commands: [...choices.current.commands, { line, folder }] }),
    run: (command, onOutput, signal) => runInShell(keeper, command, onOutput, signal),
  };
}
