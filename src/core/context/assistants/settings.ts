interface Layer {
  values: unknown;
  isFromRepository: boolean;
}

/** An assistant's own settings. A value of the wrong type counts as absent. */
export class Settings {
  constructor(private readonly layers: Layer[] = []) {}

  /** A string or a list, from each file that sets it. */
  lists(key: string): { items: string[]; isFromRepository: boolean }[] {
    return this.layers.flatMap(({ values, isFromRepository }) => {
      const value = settingAt(values, key);
      const items = [value].flat().filter((item) => typeof item === 'string');
      return items.length > 0 || Array.isArray(value) ? [{ items, isFromRepository }] : [];
    });
  }

  number(key: string): number | undefined {
    return this.layers.map(({ values }) => settingAt(values, key)).findLast((value) => typeof value === 'number');
  }

  flag(key: string): boolean | undefined {
    return this.layers.map(({ values }) => settingAt(values, key)).findLast((value) => typeof value === 'boolean');
  }
}

/** A dot leads into an object, or is part of a key, as in VS Code's settings. */
export function settingAt(values: unknown, key: string): unknown {
  const child = (parent: unknown, name: string) => (parent as Record<string, unknown> | undefined)?.[name];
  return child(values, key) ?? key.split('.').reduce(child, values);
}

/** Throws if the text is not valid in the format that the file's name gives. */
export async function parseSettings(file: string, text: string): Promise<unknown> {
  if (file.endsWith('.toml')) return (await import('smol-toml')).parse(text);
  if (file.endsWith('.yaml')) return (await import('yaml')).parse(text, { uniqueKeys: false, logLevel: 'error' });
  const { parse, printParseErrorCode } = await import('jsonc-parser');
  const errors: import('jsonc-parser').ParseError[] = [];
  const values: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  if (errors[0]) throw new Error(printParseErrorCode(errors[0].error));
  return values;
}
