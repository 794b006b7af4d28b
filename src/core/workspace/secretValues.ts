/** Tells a secret from a placeholder, a word or a piece of code. */

const PLACEHOLDER =
  /\$\{|\{\{|\$\(|%s|\.\.\.|…|x{4}|\*{3}|your|example|sample|dummy|placeholder|change[-_]?(me|it|this)|replace|redacted|fake|[-_]here$|^(my|the|some|db|test|dev|user)?[-_]?(pass(word|wd)?|pwd|secret|token|key|postgres|string|true|false|null|none|undefined|required)$/i;
const WORDS_OF_CODE = /^[A-Za-z_][a-z]*\d{0,3}(?:[._-]+[A-Za-z]+\d{0,3}|[A-Z][a-z]{2,}\d{0,3}){0,12}$/;
const EXPRESSION = /[([]|^[&*@!]|::|->|\?\.|^\w+(\.[A-Za-z_]\w*)+!?$/;

export function isPlaceholder(value: string): boolean {
  // A generated password may start with a sign, as a variable does.
  const isVariable = /^[$%<{[(*]/.test(value) && !(/^[$%*].*[a-z]/.test(value) && looksGenerated(value));
  return isVariable || PLACEHOLDER.test(value);
}

/** Whether letters, digits and cases alternate more often than in any name. */
export function looksGenerated(value: string): boolean {
  return (value.match(/[A-Za-z\d]{8,}/g) ?? []).some((run) => {
    const timesOf = (change: RegExp) => run.match(change)?.length ?? 0;
    return timesOf(/\d[A-Za-z]/g) >= 3 || (run.length >= 16 && timesOf(/[a-z][A-Z]/g) > run.length / 3);
  });
}

/** Whether `value`, given to a name such as `password` or `api_key`, is the secret itself. */
export function isAssignedSecret(
  value: string,
  { name = '', operator = '', quote }: Record<string, string | undefined>,
): boolean {
  if (/^(https?:|\.{0,2}\/)/.test(value)) return false;
  const isString = quote !== undefined && quote !== '`';
  if (!isString && EXPRESSION.test(value)) return false;
  if (looksGenerated(value)) return true;
  if (/\s/.test(value)) return false;

  const isPassword = /pass|pwd/i.test(name);
  const isMixed = /[a-z]/i.test(value) && /[\d!@#%^&*+]/.test(value);
  if (isString && !isPassword) return isMixed && value.length >= 12 && !WORDS_OF_CODE.test(value);
  if (isString) return isMixed || (/passw|phrase/i.test(name) && isPlainPassword(value, operator));
  const isEnvironmentLine = operator === '=' && name === name.toUpperCase();
  if (isEnvironmentLine) return isPassword ? !/^[A-Z_]+$|^[a-z_]*password$/.test(value) : isMixed;
  if (operator.trim() === ':' && isPassword && /^[a-z]+\d+$/.test(value)) return !/^(u?int|float|bytes)/.test(value);
  return isMixed && value.length >= 8 && !WORDS_OF_CODE.test(value) && !/<|^(base|sha|utf|md)\d+[a-z]+$/i.test(value);
}

/** After a colon, a short word is more often a translated label. */
function isPlainPassword(value: string, operator: string): boolean {
  if (/^\d+$/.test(value)) return true;
  if (!/^[A-Za-z-]+$/.test(value) || /[Pp](ass|wd)|^[A-Z]+$/.test(value)) return false;
  return value.length >= 12 || operator.trim() === '=';
}
