import * as vscode from 'vscode';
import { pastCall } from '../../backends/pastCall';
import { BackendError } from '../../core/model/backend';
import { partFor, type ModelInfo, type ModelRequest, type Part } from '../../core/model/messages';
import { DataPart, ThinkingPart, type Thinking } from './editorParts';

type Content = vscode.LanguageModelChatMessage['content'];

export function toEditorMessages(
  { system, messages }: ModelRequest,
  info: ModelInfo,
): vscode.LanguageModelChatMessage[] {
  const { User, Assistant } = vscode.LanguageModelChatMessageRole;
  const converted = messages
    .map(({ role, parts }) => {
      const content = parts.flatMap((part) => partFor(info.source, part)).flatMap((part) => toEditorPart(part, info));
      return new vscode.LanguageModelChatMessage(role === 'user' ? User : Assistant, content as Content);
    })
    .filter(({ content }) => content.length > 0);
  return system ? [vscode.LanguageModelChatMessage.User(system), ...converted] : converted;
}

function toEditorPart(part: Part, { model, takesImages }: ModelInfo): object[] {
  switch (part.type) {
    case 'text':
      return part.text ? [new vscode.LanguageModelTextPart(part.text)] : [];
    case 'toolCall': {
      const { name, input } = pastCall(part);
      return [new vscode.LanguageModelToolCallPart(part.id, name, input)];
    }
    case 'toolResult':
      return [new vscode.LanguageModelToolResultPart(part.id, [new vscode.LanguageModelTextPart(part.text)])];
    case 'reasoning': {
      const { id, metadata } = (part.opaque?.metadata ?? {}) as Partial<Thinking>;
      return ThinkingPart ? [new ThinkingPart(part.text, id, metadata)] : [];
    }
    case 'image':
      if (takesImages && DataPart) return [new DataPart(Buffer.from(part.base64, 'base64'), part.mediaType)];
      throw new BackendError('model', `${model} takes no images. Remove the image, or choose another model.`);
  }
}
