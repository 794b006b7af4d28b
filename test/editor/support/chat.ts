import { expect } from 'vitest';

/** Drives the chat panel of an editor that is open, or will be. */
export function chatIn(editor) {
  const turns = () => editor.chat.getByRole('article');
  const button = (name) => editor.chat.getByRole('button', { name, exact: true });
  return {
    turns,
    button,
    ended: (count, status = 'done') =>
      turns()
        .nth(count - 1)
        .and(editor.chat.locator(`[data-status=${status}]`))
        .waitFor(),
    async enter(text) {
      await editor.composer.fill(text);
      await button('Send').click();
      await editor.chat.locator('.queue .arriving').waitFor({ state: 'detached' });
      expect(await editor.composer.inputValue()).toBe('');
    },
    async startAfresh() {
      await editor.reset();
      await editor.openChat();
      await editor.execute('hermesContext.newChat');
      await expect.poll(() => turns().count()).toBe(0);
    },
  };
}

export const call = (name, input) => ({ toolCall: { id: 'call_0', name, input } });

export const settingsFor = (server) => ({
  'hermesContext.provider': 'openai',
  'hermesContext.baseUrl': server.baseUrl,
  'hermesContext.model': 'scripted',
});
