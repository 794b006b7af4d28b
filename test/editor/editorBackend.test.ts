import { buildSync } from 'esbuild';
import { beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { backendContract } from '../support/backendContract';
import { asking } from '../support/converse';
import { SCRIPTED_MODEL, startModelServer } from '../support/modelServer';
import { useEditor } from './support/editor';

describe('the vscode backend', () => {
  const editor = useEditor({ extensions: ['test/fixtures/modelProvider'] });
  const probe = (name: string, ...args: unknown[]) =>
    editor.evaluate((_, name, args) => globalThis.backendProbe[name](...args), name, args);

  beforeAll(async () => {
    const { outputFiles } = buildSync({
      entryPoints: ['test/support/editorBackendProbe.ts'],
      bundle: true,
      platform: 'node',
      external: ['vscode'],
      write: false,
    });
    await editor.evaluate((vscode, code) => {
      const module = { exports: {} };
      new Function('module', 'require', code)(module, () => vscode);
      globalThis.backendProbe = module.exports.probe;
    }, outputFiles[0].text);
  });

  it('takes images, limits only the input, and gets its thinking back', async () => {
    const server = await startModelServer();
    onTestFinished(server.close);
    await editor.execute('modelProvider.offer', server.baseUrl, [SCRIPTED_MODEL]);
    expect(await probe('describe')).toMatchObject({ window: 50_000, limitsInputOnly: true, takesImages: true });
    server.reply([{ reasoning: 'Hm' }, 'Yes']);
    const { events } = await probe('converse', asking('Hi'), {});
    const request = asking('Hi');
    request.messages.push({ role: 'assistant', parts: [{ ...events[1], text: 'Hm' }, events[2]] }, request.messages[0]);
    await probe('converse', request, {});
    expect(server.requests[1].body.messages[1].content).toEqual([
      { text: 'Hm', metadata: { signature: 'signed' } },
      { text: 'Yes' },
    ]);
  });

  backendContract({
    async start() {
      const server = await startModelServer();
      await editor.execute('modelProvider.offer', server.baseUrl, [SCRIPTED_MODEL]);
      return server;
    },
    // Before 1.127 the editor does not pass a cancellation on to the provider once the reply has begun.
    hungUp: () => probe('cancelled'),
    describe: () => probe('describe'),
    converse: (_, request, options) => probe('converse', request, options),
  });
});
