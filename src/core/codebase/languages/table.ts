import { c, cpp } from './c';
import { csharp, go, java, rust, swift } from './compiled';
import { component } from './components';
import { dart } from './dart';
import { javascript, tsx, typescript } from './javascript';
import { kotlin, scala } from './jvm';
import type { Language } from './language';
import { bash, elixir, lua, php, python, ruby } from './scripting';

const OTHER_EXTENSIONS = `
  adb ads astro awk cairo clj cljc cljs cls coffee cr cu cuh d el elm erl f f03 f08 f90 f95 fish fs fsi fsx gd gleam
  glsl gql gradle graphql groovy hcl hlsl hrl hs hx ino jl lean lisp luau m metal ml mli mm mojo move nim nix odin
  pas pl pm pp prisma proto ps1 psm1 purs pxd pyx r raku res rkt scm sml sol sql sv tcl tf thrift v vala vb vhd
  vhdl vim wgsl zig zsh`;

/** Code for which there is no grammar. */
const other: Language = { family: 'other', extensions: OTHER_EXTENSIONS.trim().split(/\s+/), query: '' };

export const LANGUAGES = [
  typescript,
  tsx,
  javascript,
  python,
  go,
  rust,
  java,
  c,
  cpp,
  csharp,
  ruby,
  php,
  swift,
  bash,
  kotlin,
  scala,
  dart,
  lua,
  elixir,
  component,
  other,
];

const byExtension = new Map(LANGUAGES.flatMap((language) => language.extensions.map((name) => [name, language])));

export const extensionOf = (path: string): string => /\.(\w+)$/.exec(path)?.[1]?.toLowerCase() ?? '';

export const languageOf = (path: string): Language | undefined => byExtension.get(extensionOf(path));
