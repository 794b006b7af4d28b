import { afterAll, expect, it } from 'vitest';
import { startModelServer } from '../support/modelServer';
import { call, chatIn, settingsFor } from './support/chat';
import { useEditor } from './support/editor';

const server = await startModelServer({ window: 16_000 });
afterAll(() => server.close());

const [KEY, CODE_NAME] = ['q7Lw2ZkV9xRb4NcT8mYd3FhJ', 'merger-with-falcon'];
const editor = useEditor({
  files: {
    '.hermesignore': 'plans.ts\n',
    'tsconfig.json': '{}\n',
    'keys.ts': `export const apiKey = "${KEY}";\n`,
    'plans.ts': `export const codeName = "${CODE_NAME}";\n`,
    'main.ts': 'import { apiKey } from "./keys";\nimport { codeName } from "./plans";\nconst early: 1 = 2;\n// next\n',
  },
  settings: { ...settingsFor(server), 'hermesContext.theory': 'off' },
});
const { button, ended, enter } = chatIn(editor);
const errors = () =>
  editor.evaluate(
    (vscode, file) =>
      vscode.languages
        .getDiagnostics(vscode.Uri.file(file))
        .map(({ message }) => message)
        .join(),
    editor.path('main.ts'),
  );

it('TypeScript quotes a secret and a forbidden constant, and the model gets neither', async () => {
  await editor.open('main.ts');
  await expect.poll(errors, { timeout: 120_000 }).toContain("Type '2'");
  await editor.openChat();
  const compares = 'if (apiKey === "") {}\nif (codeName === "") {}';
  server.reply(
    [call('edit_file', { path: 'main.ts', old_text: '// next', new_text: compares })],
    ['Done.'],
    ['I see.'],
  );
  await enter('Check that both are set');
  await button('Accept').click();
  await ended(1);
  for (const value of [KEY, CODE_NAME]) await expect.poll(errors).toContain(value);
  await enter('What is wrong? @problems ');
  await ended(2);

  const sent = JSON.stringify(server.requests.map(({ body }) => body));
  expect(server.requests.at(-1).text).toMatch(/the types '"\[REDACTED[^\]]*\]"' and '""' have no overlap/);
  expect([sent.includes(KEY), sent.includes(CODE_NAME)]).toEqual([false, false]);
});
