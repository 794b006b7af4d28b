import fs from 'node:fs';
import Ajv from 'ajv';
import addFormats from 'ajv-formats';
import MarkdownIt from 'markdown-it';
import { expect, it } from 'vitest';
import { markdownOf } from '../../../src/cli/checkOutput/markdown';
import { sarifOf } from '../../../src/cli/checkOutput/sarif';

const MARKUP = '`` @team #12 [a](https://example.com) ![b](c) <img src=x> {0} \\[ |\n\n# Heading `';
const found = {
  code: 'rule.stale',
  severity: 'warning',
  message: MARKUP,
  path: 'a b/[ü]#`.md',
  line: 3,
  columns: [0, 4],
};
const result = {
  problems: [
    found,
    { code: 'check.incomplete', severity: 'hint', message: 'No place.' },
    { code: 'file.missing', severity: 'error', message: 'Outside.', path: '~/rules.md', line: 2 },
  ],
  base: { ref: '<b>@main', commit: 'abc', olderProblems: 0 },
  assistants: [{ id: 'claude', name: 'Claude Code', tokensBefore: 2500, tokens: 40, gained: [], lost: [MARKUP] }],
};

it("Markdown holds the repository's text only as code", () => {
  const html = new MarkdownIt({ html: true, linkify: true }).render(markdownOf(result));
  expect(html).toContain('<code>`` @team #12 [a](https://example.com)');
  expect(html.replace(/<code>.*?<\/code>/g, 'CODE').replace(/\n/g, '')).toBe(
    '<h3>Hermes Context</h3><p>1 new error, 1 new warning and 1 new hint since CODE.</p><ul>' +
      '<li><strong>error</strong> CODE in CODE<br>CODE</li><li><strong>warning</strong> CODE in CODE<br>CODE</li>' +
      '<li><strong>hint</strong> CODE<br>CODE</li></ul><h4>What each assistant gets</h4>' +
      '<ul><li>Claude Code: −2,460 tokens; no longer gets CODE</li></ul>',
  );
});

it('Markdown fits in a comment, and counts what it leaves out', () => {
  const text = markdownOf({ ...result, problems: Array(2000).fill(found) });
  const unlisted = Number(/([\d,]+) more problems did not fit/.exec(text)[1].replace(',', ''));
  expect(text.length).toBeLessThan(65_536);
  expect(text.split('**warning**').length - 1 + unlisted).toBe(2000);
});

it("SARIF is valid by the standard's schema", () => {
  const schema = JSON.parse(
    fs.readFileSync('node_modules/@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json', 'utf8'),
  );
  // Ajv refuses the header of a draft 4 schema. The keywords that this one uses mean the same in later drafts.
  delete schema.$schema;
  delete schema.id;
  const validate = addFormats(new Ajv({ strict: false, unicodeRegExp: false })).compile(schema);
  const errorsOf = (text) => (validate(JSON.parse(text)) ? [] : validate.errors);
  expect(errorsOf(sarifOf(result))).toEqual([]);
  expect(errorsOf(sarifOf({ problems: [] }))).toEqual([]);
  expect(errorsOf(sarifOf(result).replace('"note"', '"hint"'))).not.toEqual([]);
});

it('SARIF makes no link or placeholder of a message, and spells a path as a URI', () => {
  const [first, , outside] = JSON.parse(sarifOf(result)).runs[0].results;
  expect(first.message.text).toContain(String.raw`\[a\](https://example.com) !\[b\](c) <img src=x> {{0}} \\\[`);
  expect(first.locations[0].physicalLocation).toMatchObject({
    artifactLocation: { uri: 'a%20b/%5B%C3%BC%5D%23%60.md' },
    region: { startLine: 3, startColumn: 1, endColumn: 5 },
  });
  expect(outside.message.text).toBe('~/rules.md:2: Outside.');
});
