import fc from 'fast-check';
import { InputError } from '../../engine/core/errors.ts';

const ODD_VALUES = ['0', '-1', '0.5', '99999', '1e30', '-1e308', '1e999', 'NaN', 'null', '""', '[]', '{}', ''];
const NUMBER = /-?\d+(\.\d+)?/g;

/** A file with a few bytes changed, with its end cut off, or with an odd value in place of a number. */
export function damaged(file: Uint8Array): fc.Arbitrary<Uint8Array> {
  const splice = (at: number, cut: number, patch: Uint8Array) =>
    Buffer.concat([file.subarray(0, at), patch, file.subarray(at + cut)]);
  const place = fc.nat(file.length - 1);
  const numbers = [...Buffer.from(file).toString('latin1').matchAll(NUMBER)];
  const overwritten = fc
    .tuple(place, fc.uint8Array({ minLength: 1, maxLength: 4 }))
    .map(([at, patch]) => splice(at, patch.length, patch));
  // Padding keeps the lengths that a binary header states.
  const renumbered = fc
    .tuple(fc.constantFrom(...numbers), fc.constantFrom(...ODD_VALUES))
    .map(([{ 0: number, index }, value]) => splice(index, number.length, Buffer.from(value.padEnd(number.length))));
  return fc.noBias(
    fc.oneof(
      overwritten,
      renumbered,
      renumbered,
      place.map((at) => file.subarray(0, at)),
    ),
  );
}

/** Holds if `read` either succeeds or throws an `InputError`. */
export function readsOrRefuses(files: fc.Arbitrary<Uint8Array>, read: (file: Uint8Array) => unknown) {
  return fc.asyncProperty(files, async (file) => {
    try {
      await read(file);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
    }
  });
}
