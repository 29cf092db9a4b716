// A script may declare a function by one of Hive's own classes. Most classes are named after their function, as
// `GenericUDFDateAdd` is after `date_add`, and the table here has the rest.
import type { FunctionRegistry } from '../registry';

const HIVE_CLASS =
  /^org\.apache\.hadoop\.hive\.ql\.udf\.(?:generic\.|xml\.)?(?:GenericUDAFBinarySetFunctions\$|(?:Generic)?UD[AT]?F)(\w+)$/;

const IRREGULAR = new Map(
  Object.entries({
    Average: 'avg',
    Correlation: 'corr',
    Covariance: 'covar_pop',
    CovarianceSample: 'covar_samp',
    StdSample: 'stddev_samp',
    VarianceSample: 'var_samp',
    CurrentDB: 'current_database',
    Date: 'to_date',
    Json: 'get_json_object',
    PosMod: 'pmod',
    SortArrayByField: 'sort_array_by',
    StringToMap: 'str_to_map',
    XPathInteger: 'xpath_int',
    OPPlus: '+',
    OPMinus: '-',
    OPMultiply: '*',
    OPDivide: '/',
    OPMod: '%',
    OPLongDivide: 'div',
    OPNegative: 'negative',
    OPPositive: 'positive',
    OPBitAnd: '&',
    OPBitOr: '|',
    OPBitXor: '^',
    OPBitNot: '~',
    OPBitShiftLeft: 'shiftleft',
    OPBitShiftRight: 'shiftright',
    OPBitShiftRightUnsigned: 'shiftrightunsigned',
    OPNot: 'not',
    OPAnd: 'and',
    OPOr: 'or',
    OPNull: 'isnull',
    OPNotNull: 'isnotnull',
    OPEqual: '=',
    OPEqualNS: '<=>',
    OPNotEqual: '<>',
    OPLessThan: '<',
    OPEqualOrLessThan: '<=',
    OPGreaterThan: '>',
    OPEqualOrGreaterThan: '>=',
  }),
);

/** The name of the built-in function that a class of Hive's implements. */
export function builtInOfClass(className: string, registry: FunctionRegistry): string | undefined {
  const stem = HIVE_CLASS.exec(className)?.[1];
  if (stem === undefined) return undefined;
  const letters = stem.replace(/^DateFloor/, 'Floor').toLowerCase();
  const isNamesake = (name: string): boolean => name.replaceAll('_', '') === letters && !registry.find(name)?.dialect;
  return IRREGULAR.get(stem) ?? registry.names().find(isNamesake);
}
