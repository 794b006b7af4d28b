import { expect, it } from 'vitest';
import { notebookWith } from '../chat/scriptedChat';
import { servedProject } from './support';

const VALUE = 'q7Lw2ZkV9xRb4NcT8mYd3FhJ';

it("every route gives a notebook's cells and no output, and hides a value from .env", async () => {
  const project = servedProject({
    '.gitignore': '.env\n',
    '.env': `BILLING_TOKEN=${VALUE}\n`,
    'AGENTS.md': '@churn.ipynb\n',
    'churn.ipynb': notebookWith('load_customers()', 'CUSTOMERROW one'),
  });
  project.commit();
  project.write('churn.ipynb', notebookWith(`load_customers()\nchurned("${VALUE}")`, 'CUSTOMERROW two'));
  project.commit();
  project.write('churn.ipynb', notebookWith(`load_customers(2)\nchurned("${VALUE}")`, 'CUSTOMERROW three'));
  const { call } = await project.connect();
  const routes = [
    ...['@file:churn.ipynb', '@diff', '@git:2', '@git:churn.ipynb'].map((references) => ['attach', { references }]),
    ['search_codebase', { question: 'churned customers' }],
    ['project_rules', { all: true }],
  ];
  for (const [tool, input] of routes) {
    const { text } = await call(tool, input);
    expect(text, JSON.stringify(input)).toContain('churned("[REDACTED');
    expect(text).not.toMatch(new RegExp(`CUSTOMERROW|${VALUE}`));
  }
});

it.each([
  ['only ran again', notebookWith('load()', 'CUSTOMERROW two'), 'only its outputs or metadata changed'],
  ['is no longer valid', `<<<<<<< ours\n${notebookWith('load()', 'CUSTOMERROW two')}`, 'a notebook that is not valid'],
])('the diff of a notebook that %s says so', async (_, text, note) => {
  const project = servedProject({ 'a.ipynb': notebookWith('load()', 'CUSTOMERROW one') });
  project.commit();
  project.write('a.ipynb', text);
  const result = await (await project.connect()).call('attach', { references: '@diff' });
  expect([result.text.includes(note), result.text.includes('CUSTOMERROW')]).toEqual([true, false]);
});
