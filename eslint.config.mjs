import { builtinModules } from 'node:module';
import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import typescript from 'typescript-eslint';
import { importOrder } from './scripts/importOrder.mjs';
import { uniqueExports } from './scripts/uniqueExports.mjs';

const message = 'Imports run one way: see docs/architecture.md.';
const vscode = { regex: '^vscode$', message };
const builtins = { regex: `^(node:|(${builtinModules.join('|')})$)`, message };
const resolve = {
  regex: '^pathe$',
  importNames: ['resolve'],
  message: 'It takes a slash from //server/share. Use resolveFrom.',
};
const gateOnly = {
  regex: 'workspace/secrets$',
  importNames: ['redactSecrets'],
  message: 'Use Gate.read or Gate.redact, which also hide the values that are known to be secret.',
};
const forbid = (files, ...patterns) => ({
  files: [files],
  rules: { 'no-restricted-imports': ['error', { patterns }] },
});

export default defineConfig(
  { ignores: ['dist/', '.vscode-test/', 'test-results/', 'examples/', 'test/fixtures/**/*.ts'] },
  js.configs.recommended,
  typescript.configs.recommended,
  { languageOptions: { globals: { ...globals.node, ...globals.browser } } },
  { files: ['**/*.cjs'], rules: { '@typescript-eslint/no-require-imports': 'off' } },
  {
    files: ['src/**/*.ts', 'webview/**/*.{ts,tsx}'],
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    plugins: { local: { rules: { 'import-order': importOrder, 'unique-exports': uniqueExports } } },
    rules: {
      'local/import-order': 'error',
      'local/unique-exports': 'error',
      '@typescript-eslint/require-await': 'off',
      '@typescript-eslint/no-non-null-assertion': 'error',
    },
  },
  forbid('src/{core,chat}/**', vscode, builtins, resolve),
  forbid('src/core/{codebase,context,operations,tools,turn,theory}/**', vscode, builtins, resolve, gateOnly),
  forbid('src/core/references/*/**', vscode, builtins, resolve, gateOnly),
  { files: ['src/{core,chat}/**'], rules: { 'no-restricted-globals': ['error', 'process', 'Buffer', 'fetch'] } },
  forbid('src/{node,backends,cli,mcp}/**', vscode),
  forbid('webview/**', vscode, builtins, { regex: '/src/(?!(protocol|pageProtocol)$)', message }),
);
