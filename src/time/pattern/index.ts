// Java's SimpleDateFormat patterns, such as `dd/MMM/yyyy HH:mm`, in its US English locale.
// Each function throws a `HiveletError` if the pattern is not valid.
export { lenientDateParser, strictDateParser } from './parse';
export { datePrinter } from './print';
export { DAY_NAMES, hasTimeOfDay, isDatePattern } from './tokens';
