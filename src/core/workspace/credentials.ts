import { childOf, isInside } from './paths';
import type { Workspace } from './workspace';

const { raw } = String;

/** Each is the end of a path, from the start of a name. */
const CREDENTIAL_FILES = [
  // Environments
  raw`\.env([._-][^/]*)?|\.envrc|\.flaskenv|\.dev\.vars(\.[^/]*)?|\.Renviron`,
  // Keys, key stores and password stores
  raw`id_(rsa|dsa|ecdsa|ed25519)([_-][\w-]*)?|ssh_host_\w+_key`,
  raw`[^/]*\.(pem|key|ppk|p8|p12|pfx|jks|keystore|keytab|kdbx?|keychain(-db)?)`,
  // What was typed at a prompt, passwords and all
  raw`\.[\w.-]*[_-]history|\.[a-z]{0,12}history|\.histfile|\.dbshell|fish_history|ConsoleHost_history\.txt|\.viminfo`,
  // The logins of clients
  raw`[._]netrc|\.authinfo|\.pgpass|pgpass\.conf|\.pg_service\.conf|\.my(login)?\.cnf|\.htpasswd|\.htdigest`,
  raw`\.(npm|pypi|msmtp|fetchmail|terraform)rc|\.(git-|smb)?credentials(\.json)?|\.s3cfg|\.boto|\.passwd-s3fs`,
  raw`\.dockercfg|\.docker/config\.json|\.kube/config|[^/]*\.kubeconfig|kubeconfig|\.databrickscfg|rclone\.conf`,
  raw`\.vault[_-](token|pass(word)?)(\.txt)?|\.(aws|gem|cargo)/credentials(\.toml)?|\.config/gh/hosts\.yml`,
  raw`\.(hermes(/profiles/[^/]+)?|codex|composer)/auth\.json|application_default_credentials\.json|credentials\.tfrc\.json`,
  // Terraform's state holds every secret that it manages.
  raw`[^/]*\.tfstate(\.\d+)?`,
];
const COPY = raw`(~|[.-](bak|backup|old|orig|save))?`;
const CREDENTIAL_FILE = new RegExp(`/(${CREDENTIAL_FILES.join('|')})${COPY}$`, 'i');
const ENV_TEMPLATE = /\/\.(env|dev\.vars)[^/]*[._-](example|sample|template)$/i;
const IN_PRIVATE_FOLDER = /\/\.(git|ssh|gnupg|password-store|(ba|z)sh_sessions)(\/|$)/i;
const HOME_FOLDERS = ['.aws', '.azure', '.kube', '.docker', '.config/gcloud'];

/** Returns a test for the paths that are never read, whatever was approved. */
export function credentialTest({ home, hermesHome }: Workspace): (path: string, isDirectory: boolean) => boolean {
  const hermesHomes = [hermesHome, hermesHome.replace(/\/profiles\/[^/]+$/, '')];
  const places = [
    ...HOME_FOLDERS.map((name) => childOf(home, name)),
    ...hermesHomes.map((folder) => childOf(folder, 'auth.json')),
  ];
  return (path, isDirectory) => {
    if (!isDirectory && CREDENTIAL_FILE.test(path) && !ENV_TEMPLATE.test(path)) return true;
    if (IN_PRIVATE_FOLDER.test(path)) return true;
    return /\/\.|auth\.json/i.test(path) && places.some((place) => isInside(place, path, true));
  };
}
