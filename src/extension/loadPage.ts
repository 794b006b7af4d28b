import { randomBytes } from 'node:crypto';
import * as vscode from 'vscode';

/** Only our own script and styles run, and nothing loads from the network: not even an image. */
export function loadPage(webview: vscode.Webview, extension: vscode.Uri, bundle: string, title: string): void {
  const dist = vscode.Uri.joinPath(extension, 'dist');
  const nonce = randomBytes(18).toString('base64');
  const address = (name: string) => webview.asWebviewUri(vscode.Uri.joinPath(dist, name)).toString();
  const policy = [
    "default-src 'none'",
    `script-src 'nonce-${nonce}'`,
    `style-src 'nonce-${nonce}'`,
    `font-src ${webview.cspSource}`,
    "base-uri 'none'",
    "form-action 'none'",
  ].join('; ');
  webview.options = { enableScripts: true, enableForms: false, localResourceRoots: [dist] };
  webview.html = `<!DOCTYPE html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="${policy}">
    <meta property="csp-nonce" content="${nonce}">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <title>${title}</title>
    <link rel="stylesheet" nonce="${nonce}" href="${address(`${bundle}.css`)}">
  </head>
  <body>
    <script nonce="${nonce}" src="${address(`${bundle}.js`)}"></script>
  </body>
</html>`;
}
