/** The languages, tools and libraries that manifests, lock files and tool-version files ask for. */
import { parseJsonTable, tableAt } from './manifests';

export interface Requirement {
  /** As `keyOfPackage` gives it. */
  key: string;
  /** As written. Empty if the file gives none. */
  version: string;
  /** `least` is the oldest that the project works with, such as Go's `go` line. Any later one will do. */
  meaning: 'least' | 'range';
  /** From 1. */
  line: number;
}

const SAME: Record<string, string> = {
  nodejs: 'node',
  golang: 'go',
  nextjs: 'next',
  vuejs: 'vue',
  reactjs: 'react',
  nuxtjs: 'nuxt',
  expressjs: 'express',
  tailwind: 'tailwindcss',
  rubyonrails: 'rails',
  jdk: 'java',
  net: 'dotnet',
  netcore: 'dotnet',
  otp: 'erlang',
  liveview: 'phoenixliveview',
  angularcore: 'angular',
  nestjscore: 'nestjs',
  sveltejskit: 'sveltekit',
  laravelframework: 'laravel',
  symfonyframeworkbundle: 'symfony',
  phpunitphpunit: 'phpunit',
  muimaterial: 'mui',
  materialui: 'mui',
  biomejsbiome: 'biome',
  playwrighttest: 'playwright',
  prismaclient: 'prisma',
  tanstackreactquery: 'reactquery',
  tanstackquery: 'reactquery',
  reactrouterdom: 'reactrouter',
  microsoftentityframeworkcore: 'efcore',
  entityframeworkcore: 'efcore',
};

/** One spelling for "Next.js" and `next`, or "Tailwind CSS" and `tailwindcss`. */
export function keyOfPackage(name: string): string {
  const letters = name.toLowerCase().replace(/[^a-z\d]/g, '');
  return Object.hasOwn(SAME, letters) ? (SAME[letters] ?? letters) : letters;
}

/** A pattern with the groups `name` and `version`. A name beside it stands for the first. */
type Reader = [pattern: RegExp, name?: string, meaning?: 'least'];

const PYTHON_PACKAGE =
  /(?:^[ \t]*["']?|["'])(?<name>[A-Za-z][\w.-]*)(?:\[[\w, -]*\])? ?(?:(?<version>[=~><]=[\d.*,<>=! ]+)|["'],?$|$)/gm;
const TOML_PACKAGE =
  /^(?<name>[\w-]+)(?:\.workspace)? *= *(?:\{(?:[^\n}]*?version *= *)?|(?="|true))(?:"(?<version>[^"\n]*)")?/gm;

const FORMATS: [file: RegExp, ...readers: Reader[]][] = [
  [/(^|\/)\.(nvmrc|node-version)$/, [/^v?(?<version>\d[\d.]*)/gm, 'node']],
  ...['python', 'ruby', 'java', 'swift', 'go', 'bun', 'php'].map((name): [RegExp, Reader] => [
    new RegExp(`(^|/)\\.${name}-version$`),
    [/^(?:[a-z]+-)?(?<version>\d[\d.]*)/gm, name],
  ]),
  [/(^|\/)(\.tool-versions|\.?mise\.toml)$/, [/^(?<name>[a-z]+)[ ="]+(?:[a-z]+-)?(?<version>\d[\d.]*)/gm]],
  [/(^|\/)pnpm-workspace\.yaml$/, [/^ +["']?(?<name>[@\w][\w./-]*)["']?: ["']?(?<version>[\^~]?\d[\w.-]*)/gm]],
  [
    /(^|\/)go\.mod$/,
    [/^go (?<version>[\d.]+)/gm, 'go', 'least'],
    [/^(?:\t|require )\S+\/(?!v\d+ )(?<name>[\w.-]+)(?:\/v\d+)? v(?<version>[\d.]+)\S*$/gm],
  ],
  [
    /(^|\/)(pyproject\.toml|setup\.py|setup\.cfg)$/,
    [/(?:requires-python|python_requires|^python) *= *["']?[>^~]=? ?(?<version>[\d.]+)/gm, 'python', 'least'],
    [PYTHON_PACKAGE],
  ],
  [/(^|\/)(pyproject\.toml|Pipfile|Cargo\.toml)$/, [TOML_PACKAGE]],
  [/(^|\/)requirements[\w.-]*\.txt$/, [PYTHON_PACKAGE]],
  [/(^|\/)(uv|poetry|pdm)\.lock$/, [/^name = "(?<name>.+)"\nversion = "(?<version>[\d.]+)/gm]],
  [/(^|\/)Cargo\.toml$/, [/^rust-version *= *"(?<version>[\d.]+)/gm, 'rust', 'least']],
  [/(^|\/)rust-toolchain(\.toml)?$/, [/^(?:channel *= *")?(?<version>\d[\d.]+)/gm, 'rust']],
  [/(^|\/)Gemfile$/, [/^ *(?:gem ["']|(?=ruby ["']))(?<name>[\w-]+)["']?(?:,? +["'](?<version>[~>= ]*\d[\d.]*))?/gm]],
  [/(^|\/)Gemfile\.lock$/, [/^ {4}(?<name>[\w-]+) \((?<version>[\d.]+)/gm]],
  [/\.gemspec$/, [/required_ruby_version\D{1,40}(?<version>[\d.]+)/g, 'ruby', 'least']],
  [
    /(^|\/)pom\.xml$/,
    [/<(?:java\.version|maven\.compiler\.(?:source|release))>(?:1\.)?(?<version>\d+)/g, 'java', 'least'],
    [/spring-boot-(?:starter-parent|dependencies)<\/artifactId>\s*<version>(?<version>[\d.]+)/g, 'springboot'],
    [/<(?<name>kotlin|spring-boot)\.version>(?<version>[\d.]+)/g],
  ],
  [
    /(^|\/)build\.gradle(\.kts)?$/,
    [/(?:JavaVersion\.VERSION_(?:1_)?|JavaLanguageVersion\.of\(|jvmToolchain\()(?<version>\d+)/g, 'java', 'least'],
    [/org\.springframework\.boot["')]+ version ["'](?<version>[\d.]+)/g, 'springboot'],
    [/kotlin[\w.("]*["')]+ version ["'](?<version>[\d.]+)/g, 'kotlin'],
  ],
  [/(^|\/)libs\.versions\.toml$/, [/^(?<name>[\w-]+) *= *"(?<version>\d[\d.]*)"/gm]],
  [/(^|\/)gradle-wrapper\.properties$/, [/gradle-(?<version>[\d.]+)-/g, 'gradle']],
  [
    /\.[cf]sproj$|(^|\/)Directory\.\w+\.props$/,
    [/(?<=[>;])net(?<version>\d+\.\d)(?=[-;<])/g, 'dotnet', 'least'],
    [/<Package(?:Reference|Version) Include="(?<name>[\w.]+)"(?: Version="(?<version>[\d.]+)")?/g],
  ],
  [/(^|\/)Package(@swift-[\d.]+)?\.swift$/, [/swift-tools-version: ?(?<version>[\d.]+)/g, 'swift', 'least']],
  [
    /(^|\/)mix\.exs$/,
    [/\belixir: "[~>= ]+(?<version>[\d.]+)/g, 'elixir', 'least'],
    [/\{:(?<name>\w+), "(?<version>[^"\n]+)"/g],
  ],
];

const JSON_MANIFEST = /(^|\/)(package|composer)\.json$/;
const JSON_SECTIONS = [
  'dependencies',
  'devDependencies',
  'peerDependencies',
  'optionalDependencies',
  'engines',
  'volta',
  'catalog',
  'workspaces.catalog',
  'require',
  'require-dev',
];

export const holdsRequirements = (path: string): boolean =>
  JSON_MANIFEST.test(path) || FORMATS.some(([file]) => file.test(path));

export function requirementsIn(path: string, text: string): Requirement[] {
  if (JSON_MANIFEST.test(path)) return requirementsInJson(text);
  return FORMATS.flatMap(([file, ...readers]) => (file.test(path) ? readers : [])).flatMap(
    ([pattern, name, meaning]) => {
      let [line, counted] = [1, 0];
      return Array.from(text.matchAll(pattern), ({ groups = {}, index }): Requirement => {
        line += text.slice(counted, index).split('\n').length - 1;
        counted = index;
        const version = groups.version?.trim() ?? '';
        // Cargo reads a bare version as npm reads one with a caret.
        const caret = path.endsWith('Cargo.toml') && !meaning && /^\d/.test(version) ? '^' : '';
        return {
          key: keyOfPackage(name ?? groups.name ?? ''),
          version: caret + version,
          meaning: meaning ?? 'range',
          line,
        };
      });
    },
  );
}

function requirementsInJson(text: string): Requirement[] {
  const manifest = parseJsonTable(text) ?? {};
  const lines = new Map(text.split('\n').map((line, index) => [line.replace(/[\s",]/g, ''), index + 1]));
  const found = JSON_SECTIONS.flatMap((section) =>
    Object.entries(tableAt(manifest, section)).map(([name, value]): Requirement => {
      const version = typeof value === 'string' ? value : '';
      const isLeast = (section === 'engines' || name === 'php') && /^[>^]/.test(version);
      const line = lines.get(`${name}:${version.replace(/[\s,]/g, '')}`) ?? 1;
      return { key: keyOfPackage(name), version, meaning: isLeast ? 'least' : 'range', line };
    }),
  );
  const [whole, key, version] = /"packageManager": *"(\w+)@([\d.]+)[^"]*"/.exec(text) ?? [];
  return key && version
    ? [...found, { key, version, meaning: 'range', line: lines.get(whole?.replace(/[\s"]/g, '') ?? '') ?? 1 }]
    : found;
}
