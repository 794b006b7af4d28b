import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { loadTokenCounter } from '../../../src/core/base/tokens';
import { parseLikely } from '../../../src/core/codebase/answer';
import { FileIndex } from '../../../src/core/codebase/index/fileIndex';
import { Job } from '../../../src/core/codebase/job';
import { gateSource } from '../../../src/core/codebase/source';
import { findSymbol, searchSymbols } from '../../../src/core/codebase/symbols';
import { Gate } from '../../../src/core/workspace/gate';
import { indexOf, outliner, pathsIn, shop } from './support';

const handlers = Object.fromEntries(
  Array.from({ length: 120 }, (_, n) => [`src/h${n}.py`, `def handle_job_${n}(job="${'`'.repeat(n)}"):\n    pass\n`]),
);

describe('ranking', () => {
  it.each([
    ['the basket price is wrong', 'src/cart/basket.ts'],
    ['which tests check the basket prices?', 'test/basket.test.ts'],
    ['where are the docs for the basket?', 'docs/basket.md'],
    ['people see "your session has run out"', 'src/users/session.ts'],
    ['what does toCents do?', 'src/currency.ts'],
    ['look at src/users/session.ts', 'src/users/session.ts'],
    ['', 'src/currency.ts'],
    ['@codebase what is this project?', 'src/currency.ts'],
  ])('"%s" puts %s first', async (question, first) => {
    expect(pathsIn(await indexOf(shop).map(question))[0]).toBe(first);
  });

  it('a file that a match uses follows it, though no word matches', async () => {
    expect(pathsIn(await indexOf(shop).map('Doorman'))).toEqual(['src/users/session.ts', 'src/currency.ts']);
  });

  it('vendored code never leads', async () => {
    const files = { 'vendor/zebra.js': 'function zebraStripes() {}', 'notes.txt': `${'filler\n'.repeat(500)}stripes` };
    expect(pathsIn(await indexOf(files).map('zebraStripes'))).toEqual(['notes.txt', 'vendor/zebra.js']);
  });

  it('a file in play wins a tie', async () => {
    const { map } = indexOf({ 'a.py': 'def run(): 1', 'b.py': 'def run(): 1' });
    expect(pathsIn(await map('run', { filesInPlay: ['/project/b.py'] }))).toEqual(['b.py', 'a.py']);
  });

  it('the first answer parses a shortlist, and equals the answer of a complete index', async () => {
    const { index, map, use } = indexOf(handlers);
    const first = await map('handle job');
    expect(index.files.filter((file) => file.outline)).toHaveLength(20);
    await use((source, job) => index.parse(index.files, source, job));
    expect(await map('handle job')).toEqual(first);
  });
});

describe('the text', () => {
  it('holds an excerpt for a question, and without one nested signatures and the folders', async () => {
    const { text, files } = await indexOf(shop).map('admit');
    const overview = (await indexOf(shop).map()).text;
    expect(text).toContain('src/users/session.ts:3-6 (Doorman.admit)\n```ts\n  admit(name: string) {\n');
    expect(overview).toContain('src/users/session.ts\n  2: export class Doorman\n    3: admit(name: string)\n');
    expect(overview).toContain('- src/ (3 files): cart/ users/\n');
    expect(files[0].line).toBe(3);
  });

  it('never exceeds the budget', async () => {
    const count = await loadTokenCounter();
    const { map } = indexOf(handlers);
    for (const tokens of [-1, 0, 5, 30, 60, 111, 250, 500, 1234, 4096]) {
      for (const question of ['', 'handle job', 'handle_job_119']) {
        const result = await map(question, { tokens });
        expect(result.tokens).toBe(count(result.text));
        expect(result.tokens).toBeLessThanOrEqual(Math.max(0, tokens));
        expect(result.problems.map(({ code }) => code)).toEqual(tokens < 30 ? ['budget.exceeded'] : []);
        if (tokens >= 250) for (const path of pathsIn(result).slice(0, 10)) expect(result.text).toContain(`${path}\n`);
      }
    }
  });

  it('hides a secret in a signature or an excerpt, and says so', async () => {
    const secret = ['ghp', 'wWPw5k4aXcaT4fNP0UcnZwJUVFk6LO0pINUx'].join('_');
    const { text, problems } = await indexOf({ 'a.py': `def deploy(token="${secret}"):\n    pass\n` }).map('deploy');
    expect(text).toContain('[REDACTED');
    expect(text).not.toContain(secret);
    expect(problems).toMatchObject([{ code: 'secret.redacted', path: 'a.py', line: 1 }]);
  });

  it('leaves out forbidden and ignored files', async () => {
    const files = { ...shop, '.hermesignore': 'users/', '.gitignore': 'cart/', '.env': 'DOORMAN=1' };
    expect(JSON.stringify(await indexOf(files).map('Doorman sumBasketPrices'))).not.toMatch(/session|DOORMAN|cart\/ /);
  });
});

describe('the index', () => {
  it('reports a large file, an unreadable one, a failed parse and files past the limit', async () => {
    const files = { 'a.py': 'x'.repeat(1_100_000), 'b.py': new Error('EACCES'), 'c.py': 'slow', 'd.py': '' };
    const outline = async () => ({ failure: 'was slow' });
    const map = await indexOf(files, { outline, maxFiles: 3 }).map('slow');
    expect(pathsIn(map)).toEqual(['c.py']);
    expect(map.problems.map(({ message }) => message)).toEqual(
      ['leaves out 1 file, from d.py', 'a.py is over 1 MB', 'b.py could not be read', 'c.py was slow'].map((part) =>
        expect.stringContaining(part),
      ),
    );
  });

  it('leaves out a large minified bundle, says so, and does not read it again in the next process', async () => {
    const files = { ...shop, 'public/app.js': 'function sumBasket(a){return a+1};'.repeat(27_000) };
    const { index, map, use } = indexOf(files);
    const found = await map('sum basket');
    expect(pathsIn(found)).toEqual(pathsIn(await indexOf(shop).map('sum basket')));
    expect(found.problems).toMatchObject([{ path: 'public/app.js', message: expect.stringContaining('is minified') }]);
    const next = new FileIndex(outliner, { find: (path) => index.cacheable.find((file) => file.path === path) });
    await use((source, job) => next.refresh({ ...source, read: () => Promise.reject(new Error('read')) }, job));
    expect(next.problems).toEqual(found.problems);
  });

  it('finds a small minified file by its words, and parses only its ordinary lines', async () => {
    const text = `${'function packed(a){return a+1};'.repeat(500)}\nfunction byHand() {}\n`;
    const { index, map } = indexOf({ 'lib.js': text });
    expect(pathsIn(await map('packed'))).toEqual(['lib.js']);
    expect(index.files[0].outline.definitions).toMatchObject([{ name: 'byHand', start: 2 }]);
  });

  it('reads the source first, and what is parsed on a guess then leaves the answer as it is', async () => {
    const notes = Array.from({ length: 300 }, (_, n) => [`docs/n${n}.md`, `handle job ${n}`]);
    const { index, workspace, map } = indexOf({ ...Object.fromEntries(notes), ...handlers });
    const source = gateSource(new Gate(workspace, { root: workspace.root }));
    const guesses = [];
    const onSourceRead = () => {
      expect(index.files.map(({ path }) => path)).toEqual(Object.keys(handlers).sort());
      guesses.push(parseLikely(index, 'handle_job_119', source, new Job()));
    };
    await index.refresh(source, new Job(), onSourceRead);
    expect(await Promise.all(guesses)).toHaveLength(1);
    expect(index.isParsed('src/h119.py')).toBe(true);
    expect(await map('handle_job_119')).toEqual(await indexOf({}, { workspace }).map('handle_job_119'));
  });

  it('parses again only what changed', async () => {
    const parsed = [];
    const { map, workspace } = indexOf(shop, { outline: (path, text) => (parsed.push(path), outliner(path, text)) });
    await map();
    parsed.length = 0;
    workspace.write('src/currency.ts', 'export function toPence() {}');
    expect((await map()).text).toContain('toPence');
    expect(parsed).toEqual(['src/currency.ts']);
  });

  it('a cancelled answer rejects, and the next is whole', async () => {
    const controller = new AbortController();
    const { map } = indexOf(handlers, { outline: (path, text) => (controller.abort(), outliner(path, text)) });
    await expect(map('', {}, new Job(controller.signal))).rejects.toThrow(/abort/);
    expect(await map()).toEqual(await indexOf(handlers).map());
  });

  it('after any edits, renames and deletions it answers as a new index does', async () => {
    const path = fc.constantFrom('a.py', 'b.py', 'lib/c.py', 'test/d.py', 'e.md', 'f.pyx', 'g.kt');
    const name = fc.constantFrom('load_user', 'save_user', 'drop_table');
    const text = fc.array(fc.tuple(name, name)).map((all) => all.map(([a, b]) => `def ${a}():\n  ${b}()\n`).join(''));
    const kind = fc.constantFrom('write', 'write', 'edit', 'remove', 'rename');
    const step = fc.record({ kind, path, to: path, text, question: fc.constantFrom('', 'user', 'drop_table') });
    const holds = async (steps) => {
      const { map, workspace } = indexOf({});
      for (const { kind, path, to, text, question } of steps) {
        if (kind !== 'rename') workspace[kind](path, text);
        else if (await workspace.stat(`/project/${path}`)) {
          const bytes = await workspace.readBytes(`/project/${path}`);
          workspace.remove(path);
          workspace.write(to, bytes);
        }
        expect(await map(question)).toEqual(await indexOf({}, { workspace }).map(question));
      }
    };
    await fc.assert(fc.asyncProperty(fc.array(step, { minLength: 4 }), holds), { numRuns: 40 });
  });
});

describe('symbols', () => {
  const { index, use } = indexOf(shop);
  const admit = { name: 'Doorman.admit', kind: 'method', path: 'src/users/session.ts', startLine: 3, endLine: 6 };

  it.each([
    ['admit', [admit]],
    ['Doorman.admit', [admit]],
    ['Doorman::admit', [admit]],
    ['man.admit', []],
    ['', []],
  ])('"%s" is looked up exactly', async (name, expected) => {
    expect(await use((source, job) => findSymbol(index, name, source, job))).toEqual(expected);
  });

  it.each(['admt', 'Door.ad'])('"%s" is completed', async (typed) => {
    expect(await use((source, job) => searchSymbols(index, typed, 1, source, job))).toEqual([admit]);
  });
});

it('finds a definition by the qualified name that it is declared with', async () => {
  const { index, use } = indexOf({ 'a.rb': 'class Cards::Image\nend\n', 'b.rb': '# Cards\nclass Users::Image\nend\n' });
  const found = await use((source, job) => findSymbol(index, 'Cards::Image', source, job));
  expect(found.map(({ path }) => path)).toEqual(['a.rb']);
});
