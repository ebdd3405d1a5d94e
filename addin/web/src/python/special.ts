/**
 * Special functions over whole arrays: the module `special_arrays` that python/scipy/special.py imports.
 *
 * The beta functions are stdlib's port of Boost, since Cephes' inverse is far off above 100,000 degrees of
 * freedom. The rest is Cephes, since stdlib's incomplete gamma function is off in the far tail.
 */

import betainc from "@stdlib/math-base-special-betainc";
import betaincinv from "@stdlib/math-base-special-betaincinv";
import { compiled, erfc, igamc, lgam, ndtri, psi } from "cephes";
import type { PyBuffer } from "pyodide/ffi";

type Special = (first: number, second: number, third: number) => number;

const FUNCTIONS = {
  erfc,
  igamc,
  lgam,
  ndtri,
  psi,
  betainc: (a, b, x) => betainc(x, a, b),
  betaincc: (a, b, x) => betainc(x, a, b, true, true),
  betaincinv: (a, b, p) => betaincinv(p, a, b),
  betainccinv: (a, b, p) => betaincinv(p, a, b, true),
} satisfies Record<string, Special>;

/** Cephes throws where scipy gives 0 for an underflow, and NaN for the rest. */
function evaluated(special: Special, first = 0, second = 0, third = 0): number {
  if (Number.isNaN(first) || Number.isNaN(second) || Number.isNaN(third)) return NaN;
  try {
    return special(first, second, third);
  } catch (error) {
    return String(error).includes("underflow") ? 0 : NaN;
  }
}

/** `stacked` holds all the first arguments, then all the second ones, and so on. */
function apply(name: keyof typeof FUNCTIONS, stacked: PyBuffer, result: PyBuffer): void {
  const [input, output] = [stacked.getBuffer("f64"), result.getBuffer("f64")];
  const [values, results] = [input.data as Float64Array, output.data as Float64Array];
  const size = results.length;
  for (let at = 0; at < size; at++) {
    results[at] = evaluated(FUNCTIONS[name], values[at], values[size + at], values[2 * size + at]);
  }
  input.release();
  output.release();
}

export async function specialArrays(): Promise<object> {
  await compiled;
  return { apply };
}
