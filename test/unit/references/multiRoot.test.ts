import fs from 'node:fs';
import { describe, expect, it } from 'vitest';
import { JoinedCodebase } from '../../../src/core/codebase/joined';
import { findSymbol, searchSymbols } from '../../../src/core/codebase/symbols';
import { citedFiles } from '../../../src/core/references/citedFiles';
import { prefixOf } from '../../../src/core/references/roots';
import { indexOf, pathsIn, shop } from '../codebase/support';
import { diskProject } from '../support/diskProject';
import { expandWith, numbered } from './support';

function workspaceOf(roots: Record<string, string>, primary) {
  const folders = Object.entries(roots).map(([name, path]) => ({ name, path }));
  const gate = () => primary.gate({ otherRoots: folders.slice(1).map(({ path }) => path) });
  const parts = folders.map(({ path: root }) => {
    const { index, use, map } = indexOf({}, { workspace: { ...gate().workspace, root } });
    const codebase = {
      map: (request) => map(request.question, request),
      findSymbol: (name) => use((source, job) => findSymbol(index, name, source, job)),
      searchSymbols: (typed, limit) => use((source, job) => searchSymbols(index, typed, limit, source, job)),
    };
    return { root, prefix: prefixOf({ gate: gate(), folders }, root), codebase };
  });
  const codebase = new JoinedCodebase(parts);
  return {
    codebase,
    host: { gate: gate(), folders },
    expand: (message) => expandWith(gate(), message, { folders, codebase }),
  };
}

function threeFolders() {
  const api = diskProject({ ...shop, 'test/tax.test.ts': 'function applyTax() {}\n', '.hermesignore': 'pay.csv' });
  const web = diskProject({ 'src/tax.ts': 'export function applyTax(basket) {\n  return 7; // sales tax\n}\n' });
  const notes = diskProject({ 'todo.md': 'Water the plants.\n' }, { repository: false });
  api.write('pay.csv', numbered(9, 'SALARY'));
  for (const project of [api, web]) project.commit('FIRST');
  return { api, web, ...workspaceOf({ api: api.root, web: web.root, notes: notes.root }, api) };
}

describe('a workspace of several folders', { timeout: 60_000 }, () => {
  it('@codebase shows the folders that match, the best first, and names the rest', async () => {
    const { expand, web } = threeFolders();
    const { contents, attachments, codes } = await expand('@codebase the sales tax of a basket');
    expect(contents[0]).toMatch(/^In web\/[^]*return 7[^]*\nIn api\/[^]*\nAlso searched, and not shown: notes\/\n$/);
    expect(attachments[0].drawnFrom[0]).toBe(`${web.root}/src/tax.ts`);
    expect(codes).toEqual([]);
    expect((await expand('@codebase')).contents[0].match(/^In \w+/gm)).toEqual(['In api', 'In web', 'In notes']);
    expect((await expand('@codebase @folder:web/src basket')).contents[0]).not.toMatch(/api|notes/);
  });

  it("a path starts with its folder's name in headings, results and problems, and opens by that name", async () => {
    const { expand, host, web } = threeFolders();
    web.write('src/large.txt', 'x'.repeat(2e6));
    web.write('src/data.bin', '\0');
    const { contents, attachments } = await expand('@folder:web/src @web/src/data.bin @codebase sales tax');
    expect(contents.slice(0, 2).map((content) => content.split(' ')[0])).toEqual(['web/src/', 'web/src/data.bin']);
    expect(attachments[2].ranked[0].path).toBe('web/src/tax.ts');
    expect(
      attachments.flatMap(({ problems }) => problems.map(({ path, message }) => [path, message.split(' ')[0]])),
    ).toEqual([
      ['web/src/data.bin', 'web/src/data.bin'],
      ['web/src/large.txt', 'web/src/large.txt'],
    ]);
    expect(await citedFiles('web/src/tax.ts', host)).toMatchObject([{ realPath: `${web.root}/src/tax.ts` }]);
  });

  it('the budget holds for all together', async () => {
    const { codebase } = threeFolders();
    for (const tokens of [0, 30, 120, 520])
      expect((await codebase.map({ question: 'basket', tokens })).tokens).toBeLessThanOrEqual(tokens);
  });

  it('@symbol puts the source of one before the tests of another', async () => {
    const { expand, codebase } = threeFolders();
    const { contents } = await expand('@symbol:applyTax');
    expect(contents[0].match(/^\S+:\d+-\d+$/gm)).toEqual(['web/src/tax.ts:1-3', 'api/test/tax.test.ts:1-1']);
    expect((await codebase.searchSymbols('', 2)).map(({ name }) => name)).toEqual(['sumBasketPrices', 'applyTax']);
  });

  it('@diff, @staged and @git name each file with its folder', async () => {
    const { expand, api, web } = threeFolders();
    api.write('new.txt', 'NEW\n');
    web.git('branch', 'start');
    web.write('src/tax.ts', 'STAGED\n');
    web.git('add', '-A');
    const { contents, codes } = await expand('@diff @staged @diff:start @git:web/src/tax.ts');
    const noRepository = '(left out: notes/, because this project is not a git repository)';
    expect(contents.slice(0, 3).map((content) => content.split('\n\n')[0].split('\n'))).toEqual([
      ['modified: web/src/tax.ts', 'untracked: api/new.txt', noRepository],
      ['modified: web/src/tax.ts', noRepository],
      ['modified: web/src/tax.ts', '(left out: api/, because it has no such branch, tag or commit)', noRepository],
    ]);
    expect(contents[0]).toMatch(/\+STAGED[^]*\+NEW/);
    expect(contents[3]).toContain('added: web/src/tax.ts');
    expect(codes).toEqual([]);
    expect((await expand('@diff:nowhere')).codes).toEqual(['reference.invalid']);
  });

  it("@diff keeps to each folder's ignore file, also after a move to another folder", async () => {
    const { expand, api, web } = threeFolders();
    fs.renameSync(`${api.root}/pay.csv`, `${web.root}/open.csv`);
    web.write('.hermesignore', 'own.txt');
    web.write('own.txt', 'PRIVATE\n');
    const { text } = await expand('@diff');
    expect(text).toContain('3 forbidden files');
    expect(text).not.toMatch(/SALARY|PRIVATE/);
  });

  it('a submodule that is open as a folder is shown once', async () => {
    const outer = diskProject({ 'lib/tax.py': 'def apply_tax(): 1\n' });
    for (const args of [
      ['init', '-q'],
      ['add', '-A'],
      ['commit', '-qm', 'Inner'],
    ])
      outer.git('-C', 'lib', ...args);
    outer.commit();
    outer.write('lib/tax.py', 'def apply_tax(): 2\n');
    const { expand, codebase } = workspaceOf({ outer: outer.root, lib: `${outer.root}/lib` }, outer);
    expect((await expand('@diff')).text.match(/modified: .*/g)).toEqual(['modified: outer/lib/tax.py']);
    expect(pathsIn(await codebase.map({ question: 'tax', tokens: 2000 }))).toEqual(['lib/tax.py']);
    expect(await codebase.findSymbol('apply_tax')).toHaveLength(1);
  });
});
