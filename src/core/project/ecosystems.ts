export type Task = 'Install' | 'Build' | 'Test' | 'Lint' | 'Type-check' | 'Format' | 'Run';

/** What one manifest tells. Every command is one that the project's own files back up. */
export interface Stack {
  language: string;
  frameworks: string[];
  commands: Partial<Record<Task, string | false>>;
}

export interface Clues {
  /** The manifest's text. */
  text: string;
  /** Whether the folder holds this name. */
  has: (name: string) => boolean;
}

interface Ecosystem {
  /** All that exist are read as one text. */
  manifests: string[];
  read(clues: Clues): Stack;
}

/** The names in `known` that the manifest mentions as a whole word. */
const mentioned = (text: string, ...known: string[]) =>
  known.filter((name) => new RegExp(`(?<![\\w-])${name}(?![\\w-])`, 'i').test(text));

const NODE_FRAMEWORKS = {
  next: 'Next.js',
  nuxt: 'Nuxt',
  react: 'React',
  vue: 'Vue',
  svelte: 'Svelte',
  '@angular/core': 'Angular',
  '@nestjs/core': 'NestJS',
  express: 'Express',
  fastify: 'Fastify',
  electron: 'Electron',
};
const NODE_SCRIPTS: [Task, ...string[]][] = [
  ['Build', 'build', 'compile'],
  ['Test', 'test'],
  ['Lint', 'lint'],
  ['Type-check', 'typecheck', 'type-check', 'check'],
  ['Format', 'format', 'fmt'],
  ['Run', 'dev', 'start'],
];

function readPackageJson({ text, has }: Clues): Stack {
  let manifest: Partial<Record<'scripts' | 'dependencies' | 'devDependencies', Record<string, unknown>>> = {};
  try {
    manifest = { ...(JSON.parse(text) as object) };
  } catch {
    // A broken manifest still tells the language.
  }
  const dependencies = { ...manifest.dependencies, ...manifest.devDependencies };
  const runner = has('pnpm-lock.yaml')
    ? 'pnpm'
    : has('yarn.lock')
      ? 'yarn'
      : has('bun.lock') || has('bun.lockb')
        ? 'bun'
        : 'npm';
  const commands: Stack['commands'] = { Install: `${runner} install` };
  const isScript = (name: string) =>
    typeof manifest.scripts?.[name] === 'string' && !manifest.scripts[name].includes('no test specified');
  for (const [task, ...names] of NODE_SCRIPTS) {
    const name = names.find(isScript);
    if (name) commands[task] = `${runner} run ${name}`;
  }
  return {
    language: has('tsconfig.json') || 'typescript' in dependencies ? 'TypeScript' : 'JavaScript',
    frameworks: Object.entries(NODE_FRAMEWORKS).flatMap(([name, title]) => (name in dependencies ? title : [])),
    commands,
  };
}

function readPython({ text, has }: Clues): Stack {
  const runner = has('uv.lock') ? 'uv' : has('poetry.lock') ? 'poetry' : undefined;
  const run = (line: string) => (runner ? `${runner} run ${line}` : line);
  const tool = (name: string, args = '') => mentioned(text, name).length > 0 && run(name + args);
  const manage = (task: string) => has('manage.py') && run(`python manage.py ${task}`);
  const pip = has('requirements.txt') ? 'pip install -r requirements.txt' : 'pip install -e .';
  return {
    language: 'Python',
    frameworks: mentioned(text, 'Django', 'FastAPI', 'Flask'),
    commands: {
      Install: runner === 'uv' ? 'uv sync' : runner ? 'poetry install' : pip,
      Test: tool('pytest') || (has('pytest.ini') && run('pytest')) || manage('test') || (has('tox.ini') && 'tox'),
      Lint: tool('ruff', ' check') || tool('flake8'),
      'Type-check': tool('mypy', ' .') || tool('pyright'),
      Format: tool('black', ' .'),
      Run: manage('runserver'),
    },
  };
}

function jvm(tool: string, wrapper: string, build: string): Ecosystem['read'] {
  return ({ text, has }) => {
    const runner = has(wrapper) ? `./${wrapper}` : tool;
    return {
      language: /kotlin\("jvm"\)|org\.jetbrains\.kotlin/.test(text) ? 'Kotlin' : 'Java',
      frameworks: /spring[.-]?(framework\.)?boot/.test(text) ? ['Spring Boot'] : [],
      commands: { Build: `${runner} ${build}`, Test: `${runner} test` },
    };
  };
}

export const ECOSYSTEMS: Ecosystem[] = [
  { manifests: ['pyproject.toml', 'requirements.txt', 'setup.py', 'setup.cfg'], read: readPython },
  {
    manifests: ['Cargo.toml'],
    read: ({ text }) => ({
      language: 'Rust',
      frameworks: mentioned(text, 'Axum', 'actix-web', 'Tokio', 'Bevy'),
      commands: { Build: 'cargo build', Test: 'cargo test', Lint: 'cargo clippy', Format: 'cargo fmt' },
    }),
  },
  {
    manifests: ['go.mod'],
    read: ({ text, has }) => ({
      language: 'Go',
      frameworks: mentioned(text, 'Gin', 'Echo', 'Fiber', 'gRPC'),
      commands: {
        Build: 'go build ./...',
        Test: 'go test ./...',
        Lint: has('.golangci.yml') || has('.golangci.yaml') ? 'golangci-lint run' : 'go vet ./...',
      },
    }),
  },
  { manifests: ['pom.xml'], read: jvm('mvn', 'mvnw', 'package') },
  { manifests: ['build.gradle', 'build.gradle.kts'], read: jvm('gradle', 'gradlew', 'build') },
  {
    manifests: ['Gemfile'],
    read: ({ text }) => ({
      language: 'Ruby',
      frameworks: mentioned(text, 'Rails', 'Sinatra'),
      commands: {
        Install: 'bundle install',
        Test: text.includes('rspec') && 'bundle exec rspec',
        Lint: text.includes('rubocop') && 'bundle exec rubocop',
      },
    }),
  },
  {
    manifests: ['composer.json'],
    read: ({ text }) => ({
      language: 'PHP',
      frameworks: mentioned(text, 'Laravel', 'Symfony'),
      commands: { Install: 'composer install', Test: text.includes('phpunit') && 'vendor/bin/phpunit' },
    }),
  },
  { manifests: ['package.json'], read: readPackageJson },
  {
    manifests: ['Makefile'],
    read: ({ text }) => {
      const target = (name: string) => new RegExp(`^${name}\\s*:(?!=)`, 'm').test(text) && `make ${name}`;
      return {
        language: 'Make',
        frameworks: [],
        commands: { Build: target('build'), Test: target('test'), Lint: target('lint') },
      };
    },
  },
];
