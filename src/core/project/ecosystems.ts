import { makeTargets, parseJsonTable, parseToml, tableAt } from './manifests';
import { readNode } from './node';
import { readPython } from './python';
import { commandsNamed, titlesOf, type StackReader } from './stack';

interface Ecosystem {
  /** A folder that holds any of them has this stack. */
  manifests: string[];
  read: (manifest: string, ...folders: Parameters<StackReader>) => ReturnType<StackReader>;
}

const namesIn = (text: string, pattern: RegExp) => Array.from(text.matchAll(pattern), ([, name = '']) => name);

const readRust: Ecosystem['read'] = async (manifest, { has }) => {
  const cargo = await parseToml(manifest);
  const crates = Object.keys({ ...tableAt(cargo, 'dependencies'), ...tableAt(cargo, 'workspace.dependencies') });
  const usesClippy = has('clippy.toml') || has('.clippy.toml') || /^\[(workspace\.)?lints\.clippy\]/m.test(manifest);
  return {
    language: 'Rust',
    frameworks: titlesOf(crates, { axum: 'Axum', 'actix-web': 'actix-web', tokio: 'Tokio', bevy: 'Bevy' }),
    standard: {
      Build: 'cargo build',
      Test: 'cargo test',
      Lint: usesClippy && 'cargo clippy',
      Format: (has('rustfmt.toml') || has('.rustfmt.toml')) && 'cargo fmt',
    },
  };
};

const readGo: Ecosystem['read'] = async (manifest, { has }) => ({
  language: 'Go',
  frameworks: titlesOf(namesIn(manifest, /^(?:require)?[ \t]+([\w./-]+?)(?:\/v\d+)? v(?!.*\/\/ indirect)/gm), {
    'github.com/gin-gonic/gin': 'Gin',
    'github.com/labstack/echo': 'Echo',
    'github.com/gofiber/fiber': 'Fiber',
    'google.golang.org/grpc': 'gRPC',
  }),
  standard: {
    Build: 'go build ./...',
    Test: 'go test ./...',
    Lint: has('.golangci.yml') || has('.golangci.yaml') ? 'golangci-lint run' : 'go vet ./...',
  },
});

function jvm(tool: string, wrapper: string, build: string): Ecosystem['read'] {
  return async (manifest, folder, above) => {
    const text = manifest.replace(/<!--[^]*?(?:-->|$)|(?<!\S)\/\*[^]*?(?:\*\/|$)|(?<!\S)\/\/.*/g, '');
    const levels = [folder, ...above].findIndex(({ has }) => has(wrapper));
    const runner = levels < 0 ? tool : `${'../'.repeat(levels) || './'}${wrapper}`;
    return {
      language: /kotlin\("jvm"\)|org\.jetbrains\.kotlin/.test(text) ? 'Kotlin' : 'Java',
      frameworks: /spring[.-]?(framework\.)?boot/.test(text) ? ['Spring Boot'] : [],
      standard: { Build: `${runner} ${build}`, Test: `${runner} test` },
    };
  };
}

const readRuby: Ecosystem['read'] = async (manifest) => {
  const gems = namesIn(manifest, /^[ \t]*gem[ (]+["']([\w-]+)/gm);
  const tool = (name: string) => gems.some((gem) => gem.split('-')[0] === name) && `bundle exec ${name}`;
  return {
    language: 'Ruby',
    frameworks: titlesOf(gems, { rails: 'Rails', sinatra: 'Sinatra' }),
    standard: { Install: 'bundle install', Test: tool('rspec'), Lint: tool('rubocop') },
  };
};

const readPhp: Ecosystem['read'] = async (manifest) => {
  const namesAt = (key: string) => Object.keys(tableAt(parseJsonTable(manifest) ?? {}, key));
  return {
    language: 'PHP',
    frameworks: titlesOf(namesAt('require'), { 'laravel/framework': 'Laravel', 'symfony/framework-bundle': 'Symfony' }),
    defined: commandsNamed('composer run', namesAt('scripts')),
    standard: {
      Install: 'composer install',
      Test: namesAt('require-dev').includes('phpunit/phpunit') && 'vendor/bin/phpunit',
    },
  };
};

export const ECOSYSTEMS: Ecosystem[] = [
  {
    manifests: ['pyproject.toml', 'requirements.txt', 'setup.py', 'setup.cfg'],
    read: (_, folder, above) => readPython(folder, above),
  },
  { manifests: ['Cargo.toml'], read: readRust },
  { manifests: ['go.mod'], read: readGo },
  { manifests: ['pom.xml'], read: jvm('mvn', 'mvnw', 'package') },
  { manifests: ['build.gradle', 'build.gradle.kts'], read: jvm('gradle', 'gradlew', 'build') },
  { manifests: ['Gemfile'], read: readRuby },
  { manifests: ['composer.json'], read: readPhp },
  { manifests: ['package.json'], read: (_, folder, above) => readNode(folder, above) },
  {
    manifests: ['Makefile'],
    read: async (manifest) => ({ frameworks: [], defined: commandsNamed('make', makeTargets(manifest)) }),
  },
  {
    manifests: ['justfile', 'Justfile'],
    read: async (manifest) => ({
      frameworks: [],
      // Only a recipe that needs no argument.
      defined: commandsNamed('just', namesIn(manifest, /^@?([\w-]+)(?: +\*\w+)? *:(?!=)/gm)),
    }),
  },
];
