import { countTerms, lengthOf, type Postings } from '../codebase/index/postings';
import { cutDeclarations, cutPython, nameIn } from './declarations';
import { cutGoOrRust, nameInGoOrRust } from './goAndRust';
import type { DocsPassage } from './passage';
import { cutProse, titleIn } from './prose';

export type Form = 'prose' | 'declarations' | 'script' | 'python' | 'go' | 'rust';

/** A file or a web page, cut and counted. Its lines are not redacted, so nothing is shown from here. */
export interface Document {
  /** A file's absolute path, or a page's address. */
  source: string;
  isFile: boolean;
  form: Form;
  lines: string[];
  passages: CountedPassage[];
}

export interface CountedPassage extends DocsPassage {
  document: Document;
  words: Postings;
  length: number;
  /** The words of its own heading, and those of the headings above that and of the document's name. */
  title: Postings;
  context: Postings;
  /** False for code without a comment. */
  isExplained: boolean;
}

const FORMS: [RegExp, Form][] = [
  [/\.(mdx?|markdown|rst|adoc|txt)$|(^|\/)(readme|METADATA|PKG-INFO)$/i, 'prose'],
  [/\.d\.[cm]?ts$/, 'declarations'],
  [/\.pyi?$/, 'python'],
  [/\.go$/, 'go'],
  [/\.rs$/, 'rust'],
  [/(?<!\.min)\.[cm]?[jt]s$/, 'script'],
];

interface Reader {
  cut(lines: string[]): DocsPassage[];
  titleIn(line: string): string;
  /** Marks code that is explained. */
  comment?: RegExp;
}

const READERS: Record<Form, Reader> = {
  prose: { cut: cutProse, titleIn },
  declarations: { cut: (lines) => cutDeclarations(lines, false), titleIn: nameIn, comment: /\/\*\*/ },
  script: { cut: (lines) => cutDeclarations(lines, true), titleIn: nameIn, comment: /\/\*\*/ },
  python: { cut: cutPython, titleIn: nameIn, comment: /"""|'''/ },
  go: { cut: (lines) => cutGoOrRust(lines, 'go'), titleIn: nameInGoOrRust, comment: /\/[/*]/ },
  rust: { cut: (lines) => cutGoOrRust(lines, 'rust'), titleIn: nameInGoOrRust, comment: /\/[/*]/ },
};

/** Undefined for a file that holds no documentation. */
export const formOf = (path: string): Form | undefined => FORMS.find(([pattern]) => pattern.test(path))?.[1];

export function documentOf(source: string, text: string, isFile: boolean): Document {
  const form = (isFile && formOf(source)) || 'prose';
  const lines = text.split('\n');
  const document: Document = { source, isFile, form, lines, passages: [] };
  const name = /([^/]*?)(\.[\w.]+)?\/?$/.exec(source.slice(-200))?.[1] ?? '';
  document.passages = READERS[form].cut(lines).map((passage) => {
    const titles = passageTitlesOf(passage, form, lines);
    const own = passageTextOf(passage, lines);
    const words = countTerms(own);
    return {
      ...passage,
      document,
      words,
      length: lengthOf(words),
      title: countTerms(titles.at(-1) ?? ''),
      context: countTerms([name, ...titles.slice(0, -1)].join(' ')),
      isExplained: READERS[form].comment?.test(own) ?? true,
    };
  });
  return document;
}

export const passageTextOf = ({ start, end }: DocsPassage, lines: string[]): string =>
  lines.slice(start - 1, end).join('\n');

export const passageTitlesOf = ({ trail }: DocsPassage, form: Form, lines: string[]): string[] =>
  trail.map((line) => READERS[form].titleIn(lines[line - 1] ?? '')).filter(Boolean);
