import { buildSync } from 'esbuild';
import { beforeAll, describe } from 'vitest';
import { backendContract } from '../support/backendContract';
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

  backendContract({
    lacks: ['reasoning', 'usage'],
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
