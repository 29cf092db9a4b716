// A script may hold the keys of a bucket. Whatever shows or records its text passes that through here first.

export const HIDDEN = '***';

/** Hadoop's names for the keys and tokens of S3, old and new, and with or without a bucket's name in them. */
const SECRET_NAME = String.raw`fs\.s3[an]?\.[\w.-]*?(?:(?:access|secret|encryption)\.key|session\.token|password|awsSecretAccessKey|awsAccessKeyId)`;

const SECRET_SETTING = new RegExp(`(?:^|:)${SECRET_NAME}$`, 'i');
/** As SET has it, and as a property in quotes. A variable's name is no secret. */
const SECRET_ASSIGNMENT = new RegExp(String.raw`(${SECRET_NAME}['"]?\s*=\s*['"]?)(?!\$\{)([^\s;'"]+)`, 'gi');
/** A secret key may have slashes in it. */
const SECRET_IN_URI = /(s3[an]?:\/\/)([^\s'"/:@]+:[^\s'"@]+)(?=@)/gi;

export const isSecretSetting = (name: string): boolean => SECRET_SETTING.test(name);

/** The text keeps its length, so that a position in it stays true. */
export function maskSecrets(text: string): string {
  const hide = (_: string, before: string, secret: string): string => before + '*'.repeat(secret.length);
  return text.replace(SECRET_ASSIGNMENT, hide).replace(SECRET_IN_URI, hide);
}
