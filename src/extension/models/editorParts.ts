/** The kinds of part that editors newer than our oldest have. Each is undefined where the editor lacks it. */
import * as vscode from 'vscode';

interface NewerApi {
  LanguageModelDataPart?: new (data: Uint8Array, mimeType: string) => { data: Uint8Array; mimeType: string };
  LanguageModelThinkingPart?: new (value: string, id?: string, metadata?: object) => Thinking;
}

export interface Thinking {
  value: string | string[];
  id?: string;
  metadata?: object;
}

export const { LanguageModelDataPart: DataPart, LanguageModelThinkingPart: ThinkingPart } = vscode as NewerApi;
