/** What a file's path says about where a secret can stand in it. */

import { matchAt } from '../base/text';

/**
 * - `code`: only in a string or a comment.
 * - `settings`: in any value.
 * - `shell`: in any assignment or flag.
 * - `translations`: the values are labels.
 * - `text`: prose, output and whatever has no path. It may quote any of the others.
 */
export type FileKind = 'code' | 'settings' | 'shell' | 'translations' | 'text';

export interface Syntax {
  kind: FileKind;
  /** In code: matches what opens a string or a comment. */
  openers?: RegExp;
}

const endings = (list: string) => new RegExp(`\\.(${list.replaceAll(' ', '|')})$`);

const CODE: [RegExp, RegExp][] = [
  [endings('[cm]?[jt]sx? vue svelte astro go'), /["'`]|\/[/*]|<!--/g],
  [
    endings('c cc cpp cxx h hh hpp mm? cs fs java kts? scala groovy gradle swift dart rs zig proto sol'),
    /"""|["']|\/[/*]/g,
  ],
  [endings('s?css less'), /["']|\/\*/g],
  [endings('py[iw]? rb rake pl pm r jl exs? nim cr graphql gql'), /"""|'''|["'#]/g],
  [endings('php tf hcl bicep prisma'), /["'#]|\/[/*]/g],
  [endings('sql lua hs elm'), /["']|--|\/\*/g],
];
const SETTINGS = endings(
  'ya?ml json[c5]? toml ini cfg cnf conf config properties env tfvars xml plist xcconfig [cfv][sb]proj props pubxml service secrets?',
);
const SETTINGS_NAME = /(^|\/)(\.?env([._-][\w.-]*)?|\.[a-z]+rc|\.?(git)?config|credentials|secrets?)$/;
const SHELL = endings('sh bash zsh ksh fish ps1 bat cmd mk dockerfile');
const SHELL_NAME = /(^|\/)((docker|container|make|proc|just)file(\.\w+)?|crontab|\.(bashrc|zshrc|zshenv|\w*profile))$/;
const TRANSLATIONS =
  /\.(pot?|xliff|xlf|arb|ftl|strings|resx)$|(^|\/)(locales?|i18n|l10n|langs?|translations?)\/([\w-]+\/){0,2}[^/]+$|(^|\/)(strings\.xml|messages(_\w+)?\.properties)$/;
/** `config.yml.example` is still YAML. */
const COPY = /\.(example|sample|template|dist|tpl|j2|erb|bak|orig|old|local)$/;

export function syntaxOf(path = ''): Syntax {
  const name = path.toLowerCase().replace(COPY, '');
  const openers = CODE.find(([ending]) => ending.test(name))?.[1];
  if (openers) return { kind: 'code', openers };
  if (TRANSLATIONS.test(name)) return { kind: 'translations' };
  if (SHELL.test(name) || SHELL_NAME.test(name)) return { kind: 'shell' };
  return { kind: SETTINGS.test(name) || SETTINGS_NAME.test(name) ? 'settings' : 'text' };
}

const BLOCK_ENDS: Record<string, RegExp> = {
  '"': /\\[^]|["\n]/g,
  "'": /\\[^]|['\n]/g,
  '`': /\\[^]|`/g,
  '"""': /"""/g,
  "'''": /'''/g,
  '/*': /\*\//g,
  '<!--': /-->/g,
};
const LINE_END = /\n/g;

/**
 * Returns a function that gives the end of the string or comment around an offset, if there is one. Offsets must rise.
 * A quote that is never closed ends with its line, so a regular expression or a diff's hunk misleads it only briefly.
 */
export function literalEndsIn(text: string, openers: RegExp): (offset: number) => number | undefined {
  let [start, end, next] = [0, 0, 0];
  return (offset) => {
    while (end <= offset) {
      const opener = matchAt(openers, text, next);
      start = opener ? opener.index + opener[0].length : Infinity;
      const closers = BLOCK_ENDS[opener?.[0] ?? ''] ?? LINE_END;
      let closer = opener && matchAt(closers, text, start);
      while (closer?.[0].startsWith('\\')) closer = closers.exec(text);
      end = closer?.index ?? text.length;
      next = end + (closer?.[0].length ?? 0);
    }
    return start <= offset ? end : undefined;
  };
}
