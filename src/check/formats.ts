// Findings as other programs read them.
import { isAbsolute } from 'node:path';
import { pathToFileURL } from 'node:url';
import { packageVersion } from '../assets';
import { printable } from '../errors/wording';
import { type Finding, READING_RULES } from './finding';
import { CHECK_RULES } from './rules';

export const FINDING_FORMATS = { json: asJson, sarif: asSarif, github: asWorkflowCommands };

const withHint = ({ message, hint }: Finding): string => (hint ? `${message} (${hint})` : message);

function asJson(findings: readonly Finding[]): string[] {
  const fields = ['file', 'line', 'column', 'severity', 'rule', 'message', 'hint'];
  return [JSON.stringify(findings, fields, 2)];
}

function asSarif(findings: readonly Finding[]): string[] {
  const reasons = [...Object.entries(READING_RULES), ...CHECK_RULES.map(({ name, reason }) => [name, reason])];
  const rules = reasons.map(([id, text]) => ({ id, shortDescription: { text } }));
  const results = findings.map((finding) => {
    const { file, line, column, width, rule, severity } = finding;
    const uri = isAbsolute(file) ? pathToFileURL(file).href : file.split('/').map(encodeURIComponent).join('/');
    const region = { startLine: line, startColumn: column, endColumn: width ? column + width : undefined };
    const locations = [{ physicalLocation: { artifactLocation: { uri }, region } }];
    return { ruleId: rule, level: severity, message: { text: withHint(finding) }, locations };
  });
  const driver = { name: 'hivelet', version: packageVersion(), rules };
  const run = { tool: { driver }, columnKind: 'unicodeCodePoints', results };
  const log = { $schema: 'https://json.schemastore.org/sarif-2.1.0.json', version: '2.1.0', runs: [run] };
  return [JSON.stringify(log, undefined, 2)];
}

/** GitHub Actions shows these lines as notes on a pull request. Its escapes keep a script's text from being a command. */
function asWorkflowCommands(findings: readonly Finding[]): string[] {
  const data = (text: string): string => printable(text.replace(/[%\r\n]/g, encodeURIComponent));
  const property = (text: string): string => data(text).replace(/[:,]/g, encodeURIComponent);
  return findings.map((finding) => {
    const { severity, file, line, column, rule } = finding;
    return `::${severity} file=${property(file)},line=${line},col=${column},title=${rule}::${data(withHint(finding))}`;
  });
}
