import { childOf, isInside } from './paths';
import type { Workspace } from './workspace';

const CREDENTIAL_FILE =
  /^(\.env(\..*)?|\.envrc|[._]netrc|\.npmrc|\.pypirc|\.pgpass|\.git-credentials|id_(rsa|dsa|ecdsa|ed25519)([_-][\w-]*)?|.*\.(pem|key|ppk|p8|p12|pfx|jks|keystore))$/i;
const ENV_TEMPLATE = /^\.env.*\.(example|sample|template)$/i;
const IN_PRIVATE_FOLDER = /\/\.(git|ssh|gnupg)(\/|$)/i;
const HOME_FOLDERS = ['.aws', '.kube', '.docker'];

/** Returns a test for the paths that are never read, whatever was approved. */
export function credentialTest({ home, hermesHome }: Workspace): (path: string, isDirectory: boolean) => boolean {
  const places = [...HOME_FOLDERS.map((name) => childOf(home, name)), childOf(hermesHome, 'auth.json')];
  return (path, isDirectory) => {
    const name = path.slice(path.lastIndexOf('/') + 1);
    if (!isDirectory && CREDENTIAL_FILE.test(name) && !ENV_TEMPLATE.test(name)) return true;
    if (IN_PRIVATE_FOLDER.test(path) || /\/\.hermes\/auth\.json$/i.test(path)) return true;
    return /\/\.|auth\.json/i.test(path) && places.some((place) => isInside(place, path, true));
  };
}
