export { default as process } from 'node:process';

/** Replaces the SDK's validator, whose library slows every start. It serves only forms for the user, and we send none. */
export class DefaultJsonSchemaValidator {
  getValidator(): never {
    throw new Error('This server is built without a validator for JSON Schema.');
  }
}
