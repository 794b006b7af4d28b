export type Table = Record<string, unknown>;

export type PackageJson = Table & Record<'scripts' | 'dependencies' | 'devDependencies', Table>;

export const asTable = (value: unknown): Table => (value && typeof value === 'object' ? (value as Table) : {});

/** `path` is keys with dots between them. */
export const tableAt = (table: Table, path: string): Table =>
  path.split('.').reduce((inner, key) => asTable(inner[key]), table);

/** Undefined for a broken text. */
export function parseJsonTable(text: string): Table | undefined {
  try {
    return asTable(JSON.parse(text));
  } catch {
    return undefined;
  }
}

/** Empty for a broken text, whose name still tells the language. */
export async function parseToml(text: string): Promise<Table> {
  const { parse } = await import('smol-toml');
  try {
    return parse(text);
  } catch {
    return {};
  }
}

export function parsePackageJson(text: string): PackageJson | undefined {
  const manifest = parseJsonTable(text);
  return (
    manifest && {
      ...manifest,
      scripts: asTable(manifest.scripts),
      dependencies: asTable(manifest.dependencies),
      devDependencies: asTable(manifest.devDependencies),
    }
  );
}

/** A makefile's targets as written, with `%` in place of each variable. */
export function makeTargets(text: string): string[] {
  const plain = text.replace(/\\\n/g, ' ').replace(/\$(?:\([^\n)]{0,200}\)|\{[^\n}]{0,200}\}|\w)/g, '%');
  return Array.from(plain.matchAll(/^([^\t\n#:=][^\n#:=]*):(?!:{0,2}=)/gm), ([, names = '']) => names)
    .flatMap((names) => names.split(/\s+/))
    .filter(Boolean);
}
