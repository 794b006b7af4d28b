import { ESLint } from 'eslint';
import typescript from 'typescript-eslint';
import { expect, it } from 'vitest';
import { uniqueExports } from '../../../scripts/uniqueExports.mjs';
import { diskProject } from '../support/diskProject';

it.each([
  ['a type of that name', 'export interface Call {}', /webview.b\.ts exports Call too/],
  ['an async function of that name', 'export async function Call() {}', /exports Call too/],
  ['another name', 'export const Caller = 1;', /^$/],
  ['that name without exporting it', 'const Call = 1;', /^$/],
  ['that name by exporting it again', "export { Call } from '../src/a';", /^$/],
])('another file has %s', async (_, text, message) => {
  const overrideConfig = {
    files: ['**/*.ts'],
    languageOptions: { parser: typescript.parser },
    plugins: { local: { rules: { unique: uniqueExports } } },
    rules: { 'local/unique': 'error' },
  };
  const files = { 'src/a.ts': 'export const Call = 1;\nexport type Call = 1;', 'webview/b.ts': text };
  const cwd = diskProject(files, { repository: false }).root;
  const [{ messages }] = await new ESLint({ cwd, overrideConfigFile: true, overrideConfig }).lintFiles('src');
  expect(messages.map((each) => each.message).join('\n')).toMatch(message);
});
