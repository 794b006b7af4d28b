import fs from 'node:fs';
import path from 'node:path';
import MarkdownIt from 'markdown-it';
import { expect, it } from 'vitest';

const tokensOf = (file) => new MarkdownIt().parse(fs.readFileSync(file, 'utf8'), {});
const localLinksIn = (file) =>
  tokensOf(file)
    .flatMap(({ children }) => children ?? [])
    .flatMap((token) => token.attrGet('href') ?? token.attrGet('src') ?? [])
    .filter((link) => !link.startsWith('https://'));
const anchorsIn = (file) =>
  tokensOf(file)
    .filter((_, at, all) => all[at - 1]?.type === 'heading_open')
    .map(({ content }) =>
      content
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );
const pagesIn = (folder) => fs.readdirSync(folder).flatMap((name) => (name.endsWith('.md') ? `${folder}/${name}` : []));

it.each(['README.md', ...pagesIn('docs')])('every link and image of %s leads somewhere', (file) => {
  const isBroken = (link) => {
    const [name, anchor] = link.split('#');
    const target = name ? path.join(path.dirname(file), name) : file;
    return !fs.existsSync(target) || (anchor !== undefined && !anchorsIn(target).includes(anchor));
  };
  expect(localLinksIn(file).filter(isBroken)).toEqual([]);
});

it('the README leads to every page of the manual', () => {
  expect(localLinksIn('README.md')).toEqual(expect.arrayContaining(pagesIn('docs')));
});

it("the extension's page has no relative link or image, since the editor cannot follow one", () => {
  expect(localLinksIn('media/extensionPage.md')).toEqual([]);
});
