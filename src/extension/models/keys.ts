import type * as vscode from 'vscode';

/** Each key is stored under its endpoint's whole address, so a changed address never receives another's key. */
export class ApiKeys {
  constructor(private readonly secrets: vscode.SecretStorage) {}

  async get(baseUrl: string): Promise<string | undefined> {
    return this.secrets.get(nameOf(baseUrl));
  }

  async set(baseUrl: string, key: string | undefined): Promise<void> {
    await (key ? this.secrets.store(nameOf(baseUrl), key) : this.secrets.delete(nameOf(baseUrl)));
  }
}

const nameOf = (baseUrl: string) => `key ${baseUrl}`;
